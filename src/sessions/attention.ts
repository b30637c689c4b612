import { isHeadless, type Row, shownOf } from "./row.ts";
import type { State } from "./session.ts";
import { isHidden, isMuted, type MatchableRule } from "./standing.ts";

/** The user's settings that the core obeys. Lengths of time are in milliseconds. */
export interface Rules {
  count: readonly State[];
  countQuestions: boolean;
  interruptedAfter: number;
  snooze: number;
  showText: boolean;
  showTitles: boolean;
  rules: readonly MatchableRule[];
}

/**
 * The one definition of "needs attention": from when the row counts, unless the user is looking at
 * it. Null if it does not count.
 */
export function countsFrom(row: Row, rules: Rules): number | null {
  const { state, since } = row.shown;
  const { seenAt, snoozedUntil, onlyVisited } = row.marks;
  if (!isCounted(row, rules) || snoozedUntil !== undefined || isSilent(row, rules)) return null;
  if (state === "blocked") return since;
  if (isMuted(row, rules.rules)) return null;
  // A look answers nothing.
  if (onlyVisited && asks(row, rules)) return since;
  if (state !== "interrupted") return seenAt === undefined ? since : null;
  // Whoever interrupts is at the pane, so only a later look shows that it was not forgotten.
  const from = since + rules.interruptedAfter;
  return seenAt !== undefined && seenAt >= from ? null : from;
}

/** The one definition of "unread": a finish that does not count, and is not seen or put aside. */
export function isUnread(row: Row, rules: Rules): boolean {
  const { seenAt, snoozedUntil, oldFinish, keptUnread } = row.marks;
  if (oldFinish && !keptUnread) return false;
  if (!row.shown.finished || seenAt !== undefined || isCounted(row, rules)) return false;
  return snoozedUntil === undefined && !isMuted(row, rules.rules) && !isSilent(row, rules);
}

/** Hidden sessions are silent. So are headless and nested ones, unless they surely ask. */
export function isSilent(row: Row, { rules }: Rules): boolean {
  const { surroundings, shown } = row;
  const isUnattended = isHeadless(row) || !!surroundings.parent;
  const surelyAsks = shown.state === "blocked" && shown.confirmed;
  return (isUnattended && !surelyAsks) || isHidden(row, rules);
}

export interface Finish {
  /** The same for as long as it is the same finish. */
  workedAt: number;
  tookMs: number;
  /** The reply ends on a question, and the user wants those counted. */
  asks: boolean;
}

/** A finish that a source has stated. One that was only inferred is never announced. */
export function finishOf(row: Row, rules: Rules): Finish | null {
  const { state, finished, inferred } = row.shown;
  const evidence = shownOf(row)?.evidence;
  if (!finished || inferred || !evidence?.end) return null;
  const { promptedAt, work, end, tasksAt } = evidence;
  const workedAt = work?.at ?? row.shown.since;
  const endedAt = Math.max(end.at, state === "done" ? tasksAt : 0);
  return {
    workedAt,
    tookMs: work ? endedAt - (promptedAt ?? workedAt) : 0,
    asks: asks(row, rules),
  };
}

function isCounted(row: Row, rules: Rules): boolean {
  const { state, finished } = row.shown;
  const countsAsDone = finished && rules.count.includes("done");
  return rules.count.includes(state) || countsAsDone || asks(row, rules);
}

function asks({ shown }: Row, rules: Rules): boolean {
  return rules.countQuestions && shown.finished && shown.reason === "question";
}
