import { judgeRow, type RowVerdict } from "./judge-row.ts";
import { heardAt, isMidTurn, type Row } from "./row.ts";

const EXITED_STAYS_MS = 60_000;
export const STALE_MS = 30 * 60_000;
/** Nothing tells of the death of a session with no process to check, so a long silence has to. */
const UNCHECKED_STAYS_MS = 24 * 3_600_000;

/** Brings what the row shows up to date. Returns when that is next needed, with no new signal. */
export function advance(row: Row, reachable: boolean, now: number): number {
  const verdict: RowVerdict =
    reachable || row.shown.state === "exited"
      ? judgeRow(row, now)
      : {
          state: "unknown",
          at: now,
          rule: "the link to its host is down",
          conversation: row.shown.conversation,
        };
  const { marks } = row;
  const settling = verdict.settlesAt !== undefined && now < verdict.settlesAt;
  if (!settling) show(row, verdict, now);
  if (marks.snoozedUntil !== undefined && marks.snoozedUntil <= now) {
    marks.snoozeEndedAt = marks.snoozedUntil;
    delete marks.snoozedUntil;
  }
  return earliest([
    settling ? verdict.settlesAt : undefined,
    verdict.expiresAt,
    marks.snoozedUntil,
    leavesAt(row),
  ]);
}

export function leavesAt(row: Row): number {
  const { state, since } = row.shown;
  if (state === "exited") return since + EXITED_STAYS_MS;
  if (state === "crashed" && (row.death || !row.process))
    return row.marks.seenAt ?? since + STALE_MS;
  return row.process && !row.host ? Number.POSITIVE_INFINITY : heardAt(row) + UNCHECKED_STAYS_MS;
}

export function earliest(times: readonly (number | undefined)[]): number {
  let first = Number.POSITIVE_INFINITY;
  for (const time of times) if (time !== undefined && time < first) first = time;
  return first;
}

function show(row: Row, verdict: RowVerdict, now: number): void {
  const { shown, marks } = row;
  const {
    state,
    rule,
    conversation,
    inferred = false,
    tracked = false,
    confirmed = false,
  } = verdict;
  const changed = state !== shown.state;
  // Coming out of `unknown`, the evidence dates the state. Otherwise it cannot have begun before the last one did.
  const earliestStart = shown.state === "unknown" ? 0 : shown.since;
  const since = changed ? (verdict.at < earliestStart ? now : verdict.at) : shown.since;
  row.shown = {
    state,
    reason: verdict.reason ?? null,
    since,
    inferred,
    tracked,
    confirmed,
    rule,
    conversation,
  };
  if (
    !changed ||
    state === "unknown" ||
    (shown.state === "unknown" && since <= (marks.seenAt ?? 0))
  )
    return;
  delete marks.seenAt;
  delete marks.snoozeEndedAt;
  const newTurn =
    isMidTurn(state) &&
    !isMidTurn(shown.state) &&
    shown.state !== "unknown" &&
    shown.state !== "background";
  if (newTurn || state === "crashed" || state === "exited") delete marks.snoozedUntil;
}
