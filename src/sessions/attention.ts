import { type Row, shownOf } from "./row.ts";
import type { State } from "./session.ts";

/** The user's settings that the core obeys. Lengths of time are in milliseconds. */
export interface Rules {
  count: readonly State[];
  interruptedAfter: number;
  snooze: number;
  showText: boolean;
}

/** From when the row counts, if the user is not looking at it; null if it does not. The one definition of "needs attention". */
export function countsFrom(row: Row, rules: Rules): number | null {
  const { state, since } = row.shown;
  const { seenAt, snoozedUntil, muted } = row.marks;
  if (!rules.count.includes(state) || snoozedUntil !== undefined || isSilent(row)) return null;
  if (state === "blocked") return since;
  if (muted) return null;
  // Whoever interrupts is at the pane, so only being seen after the wait shows that it was not forgotten.
  const from = state === "interrupted" ? since + rules.interruptedAfter : since;
  return seenAt !== undefined && seenAt >= from ? null : from;
}

/** Headless and nested agents have nobody to ask, unless a second source says that they do ask. */
export function isSilent({ surroundings, shown }: Row): boolean {
  return (
    (!!surroundings.headless || !!surroundings.parent) &&
    !(shown.state === "blocked" && shown.confirmed)
  );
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
