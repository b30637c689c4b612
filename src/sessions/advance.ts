import { judgeRow, type RowVerdict } from "./judge-row.ts";
import { heardAt, type Row, standInOf } from "./row.ts";
import { show } from "./show.ts";
import { isRequest } from "./transition.ts";

const EXITED_STAYS_MS = 60_000;
const CRASHED_STAYS_MS = 30 * 60_000;
/** A session with no process to check is taken for dead after a silence this long. */
const UNCHECKED_STAYS_MS = 24 * 3_600_000;
/** One that waits for the user is silent for a good reason, and the user may be away for days. */
const UNCHECKED_WAIT_STAYS_MS = 7 * 24 * 3_600_000;
/** A host's engine says when a row goes, so only a host that is not heard from needs a limit. */
const UNREACHABLE_STAYS_MS = 7 * 24 * 3_600_000;
const LINK_IS_DOWN = "the link to its host is down";

/** Brings what the row shows up to date. Returns when that is next needed, with no new signal. */
export function advance(row: Row, reachable: boolean, now: number): number {
  const verdict: RowVerdict =
    reachable || row.shown.state === "exited"
      ? withRemoteTime(judgeRow(row, now), row)
      : { state: "unknown", at: now, rule: LINK_IS_DOWN, conversation: row.shown.conversation };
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

/** When the row leaves the list, if nothing more is heard of it. */
export function leavesAt(row: Row): number {
  const { state, since } = row.shown;
  if (state === "exited") return since + EXITED_STAYS_MS;
  const hasNoProcess = row.death !== undefined || !row.process;
  if (state === "crashed" && hasNoProcess) return row.marks.seenAt ?? since + CRASHED_STAYS_MS;
  if (row.far) return isCutOff(row) ? since + UNREACHABLE_STAYS_MS : Number.POSITIVE_INFINITY;
  const canBeChecked = row.host === null && (row.process ?? standInOf(row)) !== null;
  if (canBeChecked) return Number.POSITIVE_INFINITY;
  return heardAt(row) + (isRequest(row.shown) ? UNCHECKED_WAIT_STAYS_MS : UNCHECKED_STAYS_MS);
}

/** Whether the row is `unknown` only because its host cannot be reached. */
export function isCutOff({ shown }: Row): boolean {
  return shown.rule === LINK_IS_DOWN;
}

export function earliest(times: readonly (number | undefined)[]): number {
  let first = Number.POSITIVE_INFINITY;
  for (const time of times) if (time !== undefined && time < first) first = time;
  return first;
}

/** The host's engine saw the state begin, also while the link was down. */
function withRemoteTime(verdict: RowVerdict, { far }: Row): RowVerdict {
  return far?.state === verdict.state ? { ...verdict, at: far.since } : verdict;
}
