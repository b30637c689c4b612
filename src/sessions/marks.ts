import type { Rules } from "./attention.ts";
import type { Row } from "./row.ts";
import type { SessionAction } from "./session.ts";
import { plain } from "./words.ts";

export function applyAction(
  { marks }: Row,
  action: SessionAction,
  rules: Rules,
  now: number,
): void {
  switch (action.kind) {
    case "snooze":
      marks.snoozedUntil = now + (action.forMs ?? rules.snooze);
      delete marks.snoozeEndedAt;
      return;
    case "unsnooze":
      delete marks.snoozedUntil;
      return;
    case "dismiss":
      marks.seenAt = now;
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

/** The user has the row's pane in front. A block that no source tracks is taken as answered. */
export function applyLook(row: Row, now: number): void {
  const { state, tracked } = row.shown;
  if (row.marks.seenAt === undefined || state === "interrupted") row.marks.seenAt = now;
  if (state !== "blocked" || tracked) return;
  for (const conversation of row.conversations)
    conversation.evidence = { ...conversation.evidence, lookedAt: now };
}
