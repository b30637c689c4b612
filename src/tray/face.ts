import { summaryOf } from "../sessions/labels.ts";
import type { Session } from "../sessions/session.ts";
import { attentionWords } from "../sessions/words.ts";
import type { TrayView } from "./view.ts";

const COUNTS = ["1", "2", "3", "4", "5", "6", "7", "8", "9"] as const;
const TOOLTIP_ROWS = 5;

export type IconName =
  (typeof COUNTS)[number] | "9-plus" | "idle" | "idle-done" | "working" | "working-done";

/** What can be seen of the tray without opening the menu. */
export interface Face {
  icon: IconName;
  /** The number that the icon stands for, for trays that can show text; 0 hides it. */
  count?: number;
  tooltip: string;
  /** Who is waiting, a line each, for trays whose tooltip has a body. */
  details: string;
  /** The dock's badge; 0 hides it. */
  dockCount: number;
}

export function faceOf({ snapshot: { attention, sessions }, switches, dockBadge }: TrayView): Face {
  const count = switches.badge ? attention : 0;
  const waiting = sessions.filter((session) => session.needsAttention);
  const lines = waiting.slice(0, TOOLTIP_ROWS).map(summaryOf);
  if (waiting.length > TOOLTIP_ROWS) lines.push(`and ${waiting.length - TOOLTIP_ROWS} more`);
  return {
    icon: count ? (COUNTS[count - 1] ?? "9-plus") : quietIcon(sessions),
    count,
    tooltip: attentionWords(attention),
    details: lines.join("\n"),
    dockCount: dockBadge ? count : 0,
  };
}

function quietIcon(sessions: Session[]): IconName {
  const base = sessions.some(({ state }) => state === "working" || state === "background")
    ? "working"
    : "idle";
  const done = sessions.some(({ unread }) => unread);
  return done ? `${base}-done` : base;
}
