import { dotted, formatWarning, summaryOf } from "../sessions/labels.ts";
import { hasLinkDown, isAtWork } from "../sessions/mood.ts";
import type { Session, Snapshot } from "../sessions/session.ts";
import { formatTooltip } from "../sessions/words.ts";
import type { TrayView } from "./view.ts";

const DIGITS = ["1", "2", "3", "4", "5", "6", "7", "8", "9"] as const;
const TOOLTIP_ROWS = 5;

type Digits = (typeof DIGITS)[number] | "9-plus";
export type IconName =
  Digits | `unread-${Digits}` | `${"idle" | "working" | "link-down"}${"" | "-done"}`;

/** What can be seen of the tray without opening the menu. */
export interface Face {
  icon: IconName;
  /** How many need attention, for trays that can show text; 0 hides it. */
  count: number;
  tooltip: string;
  /** Who is waiting and who has finished, a line each, for trays whose tooltip has a body. */
  details: string;
  /** The tooltip with the number that have finished, for trays whose tooltip is one line. */
  summary: string;
  /** The dock's badge; 0 hides it. */
  dockCount: number;
}

export const STARTING_FACE: Face = {
  icon: "idle",
  count: 0,
  tooltip: "Beckon is starting",
  details: "",
  summary: "Beckon is starting",
  dockCount: 0,
};

export function faceOf({ snapshot, switches, dockBadge, mistake }: TrayView): Face {
  const { attention, unread, sessions } = snapshot;
  const count = switches.badge ? attention : 0;
  const tooltip = formatTooltip(snapshot);
  const finished = unread > 0 && `${unread} finished`;
  const warning = mistake ? [formatWarning(mistake)] : [];
  const details = [
    ...warning,
    ...firstFew(sessions.filter((session) => session.needsAttention)),
    ...(finished ? [`${finished}:`] : []),
    ...firstFew(sessions.filter((session) => session.unread)),
  ];
  return {
    icon: (switches.badge && numberedIcon(snapshot)) || plainIcon(snapshot),
    count,
    tooltip,
    details: details.join("\n"),
    summary: dotted(tooltip, finished, ...warning),
    dockCount: dockBadge ? count : 0,
  };
}

function numberedIcon(snapshot: Snapshot): IconName | null {
  const { attention, unread } = snapshot;
  const digits = (number: number): Digits => DIGITS[number - 1] ?? "9-plus";
  if (attention > 0) return digits(attention);
  return unread > 0 && !hasLinkDown(snapshot) ? `unread-${digits(unread)}` : null;
}

function plainIcon(snapshot: Snapshot): IconName {
  const calm = snapshot.sessions.some(isAtWork) ? "working" : "idle";
  const base = hasLinkDown(snapshot) ? "link-down" : calm;
  return snapshot.unread > 0 ? `${base}-done` : base;
}

function firstFew(sessions: readonly Session[]): string[] {
  const lines = sessions.slice(0, TOOLTIP_ROWS).map(summaryOf);
  const rest = sessions.length - lines.length;
  return rest > 0 ? [...lines, `and ${rest} more`] : lines;
}
