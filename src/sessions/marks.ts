import type { Rules } from "./attention.ts";
import type { Row } from "./row.ts";
import type { MarkingAction } from "./session.ts";
import { plain } from "./words.ts";

export function applyAction(row: Row, action: MarkingAction, rules: Rules, now: number): void {
  const { marks } = row;
  switch (action.kind) {
    case "snooze":
      marks.snoozedUntil = now + (action.forMs ?? rules.snooze);
      marks.snoozedBlock = row.shown.state === "blocked";
      marks.putOffAt = now;
      delete marks.snoozeEndedAt;
      return;
    case "unsnooze":
      delete marks.snoozedUntil;
      return;
    case "visit":
      if (marks.seenAt === undefined) marks.onlyVisited = true;
      marks.seenAt = action.at;
      return;
    case "answered":
      retireUntrackedBlock(row, now);
      return;
    case "seen":
    case "dismiss":
      marks.seenAt = now;
      delete marks.onlyVisited;
      if (action.kind === "seen") return;
      retireUntrackedBlock(row, now);
      if (row.screen?.state === "blocked") row.screen = { ...row.screen, dismissed: true };
      return;
    case "unread":
      delete marks.seenAt;
      // A session that was put aside would not show as unread.
      delete marks.snoozedUntil;
      marks.keptUnread = true;
      marks.putOffAt = now;
      return;
    case "mute":
    case "unmute":
      marks.muted = action.kind === "mute";
      return;
    case "rename":
      if (plain(action.name)) marks.name = plain(action.name);
      else delete marks.name;
      return;
    case "pin":
      // The time puts it behind all that were pinned before.
      marks.pin ??= Math.floor(now);
      return;
    case "unpin":
      delete marks.pin;
      return;
  }
}

/** After when the user's being at the row's pane sees its state. Null if it is seen for good. */
export function seeableFrom({ shown, marks }: Row, rules: Rules): number | null {
  if (marks.seenAt === undefined)
    return Math.max(shown.since, marks.keptUnread ? (marks.putOffAt ?? 0) : 0);
  // An interrupt counts until it is seen after its wait.
  const waitEndsAt = shown.state === "interrupted" ? shown.since + rules.interruptedAfter : 0;
  return marks.seenAt < waitEndsAt ? waitEndsAt : null;
}

function retireUntrackedBlock({ shown, conversations }: Row, now: number): void {
  if (shown.state !== "blocked" || shown.tracked) return;
  for (const conversation of conversations)
    conversation.evidence = { ...conversation.evidence, lookedAt: now };
}
