import { type Row, shownOf } from "./row.ts";
import type { State } from "./session.ts";

/** The user's settings that the core obeys. Lengths of time are in milliseconds. */
export interface Rules {
  count: readonly State[];
  interruptedAfter: number;
  snooze: number;
  showText: boolean;
}

/**
 * The one definition of "needs attention": from when the row counts, unless the user is looking at
 * it. Null if it does not count.
 */
export function countsFrom(row: Row, rules: Rules): number | null {
  const { state, since } = row.shown;
  const { seenAt, snoozedUntil, muted } = row.marks;
  if (!rules.count.includes(state) || snoozedUntil !== undefined || isSilent(row)) return null;
  if (state === "blocked") return since;
  if (muted) return null;
  // Whoever interrupts is at the pane, so only a later look shows that it was not forgotten.
  const from = state === "interrupted" ? since + rules.interruptedAfter : since;
  return seenAt !== undefined && seenAt >= from ? null : from;
}

/** Headless and nested agents ask nobody, unless a second source confirms that one does. */
export function isSilent({ surroundings, shown }: Row): boolean {
  const isUnattended = !!surroundings.headless || !!surroundings.parent;
  const surelyAsks = shown.state === "blocked" && shown.confirmed;
  return isUnattended && !surelyAsks;
}

export interface Finish {
  /** The same for as long as it is the same finish. */
  workedAt: number;
  tookMs: number;
}

/** The turn has really ended, and at most commands run on. */
export function finishOf(row: Row): Finish | null {
  const { state, inferred } = row.shown;
  const evidence = shownOf(row)?.evidence;
  if (!evidence?.end || !evidence.work || inferred) return null;
  const { tasks, reading, promptedAt, work, end, tasksAt } = evidence;
  const onlyCommands =
    reading?.is === "background" || !tasks.some((task) => task.kind === "subagent");
  if (state !== "done" && !(state === "background" && onlyCommands)) return null;
  return {
    workedAt: work.at,
    tookMs: Math.max(end.at, state === "done" ? tasksAt : 0) - (promptedAt ?? work.at),
  };
}
