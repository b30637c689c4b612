import { type Evidence, mainRequest, NO_EVIDENCE, type Request } from "./evidence.ts";
import { SETTLE_MS } from "./judge.ts";
import type { RowVerdict } from "./judge-row.ts";
import { isMidTurn, type Row, type Shown } from "./row.ts";

/** A program that answers requests for its agent is quicker than this. */
const HUMAN_ANSWER_MS = 1000;

/** Makes the row show a verdict. What is new gets a new time, and counts again. */
export function show(row: Row, verdict: RowVerdict, now: number): void {
  const before = row.shown;
  const evidence =
    row.conversations.find(({ id }) => id === verdict.conversation)?.evidence ?? NO_EVIDENCE;
  const request = verdict.state === "blocked" ? mainRequest(evidence.requests) : undefined;
  const startedAt = startOf(verdict, evidence, before, now);
  const standingRequest = startedAt === null ? before.request : undefined;
  row.shown = {
    state: verdict.state,
    reason: verdict.reason ?? null,
    since: startedAt ?? before.since,
    inferred: verdict.inferred ?? false,
    tracked: verdict.tracked ?? false,
    confirmed: verdict.confirmed ?? false,
    finished: verdict.finished ?? false,
    request: request ? keyOf(request) : standingRequest,
    rule: verdict.rule,
    conversation: verdict.conversation,
  };
  if (startedAt === null) return;
  clearMarks(row, before, evidence);
  const wasAnswered = before.state === "blocked" && before.confirmed && verdict.state !== "unknown";
  if (wasAnswered && startedAt - before.since >= HUMAN_ANSWER_MS) row.marks.attended = true;
}

/** When the verdict's state began, or null if it is the one that the row shows already. */
function startOf(
  verdict: RowVerdict,
  evidence: Evidence,
  before: Shown,
  now: number,
): number | null {
  const { state, at } = verdict;
  // The evidence dates a state, but it cannot have begun before the last known state did.
  const dated = (time: number): number => (time > before.since ? time : now);
  if (before.state === "unknown") return state === "unknown" ? null : at;
  // A turn keeps its prompt's time through a request, so the last signal dates the answer.
  const answeredAt = dated(Math.max(at, evidence.heardAt));
  if (before.state === "blocked" && state === "working") return answeredAt;
  if (state !== before.state) return dated(at);
  if (state === "blocked" && isNextRequest(evidence, before)) return answeredAt;
  const hasJustFinished = !!verdict.finished && !before.finished;
  return hasJustFinished || isLaterTurn(verdict, evidence, before) ? dated(at) : null;
}

/** The request that was shown is closed, and another is open with no work shown between them. */
function isNextRequest({ requests }: Evidence, { request }: Shown): boolean {
  const isStillOpen = requests.some((open) => keyOf(open) === request);
  return request !== undefined && !isStillOpen && mainRequest(requests) !== undefined;
}

/** A whole turn went by unseen, as while Beckon was stopped, and left the same state behind. */
function isLaterTurn({ state, at }: RowVerdict, evidence: Evidence, { since }: Shown): boolean {
  if (at <= since) return false;
  const hasEndedSince = (evidence.earlierEnd?.at ?? 0) > since;
  if (state === "working") return hasEndedSince;
  // A subagent's request stands through its parent's turns, but not through the user's prompt.
  if (state === "blocked") return hasEndedSince && (evidence.promptedAt ?? 0) > since;
  return evidence.end !== null && hasWorkedSince(evidence, since);
}

/** Sources date one turn's last moments a little differently, so work just after it is no proof. */
function hasWorkedSince({ promptedAt, work }: Evidence, since: number): boolean {
  return (promptedAt ?? 0) > since || (work?.at ?? 0) > since + SETTLE_MS;
}

/** A reporter may give all its requests one id, so what is asked is a part of the key. */
function keyOf({ id, reason, caption }: Request): string {
  return `${id} ${reason} ${caption ?? ""}`;
}

/** Drops the marks that were about the state before. */
function clearMarks({ shown, marks }: Row, before: Shown, evidence: Evidence): void {
  const { state, since } = shown;
  // Losing sight of a session, and finding it as it was, is no news.
  const wasOutOfSight = before.state === "unknown";
  const markedAt = Math.max(marks.seenAt ?? 0, marks.putOffAt ?? 0);
  const hasLeftSnoozedBlock = !!marks.snoozedBlock && state !== "blocked";
  const isAsMarked = wasOutOfSight && since <= markedAt && !hasLeftSnoozedBlock;
  if (state === "unknown" || isAsMarked) return;
  // Nor is it when a command that ran on beside a finish ends, and wakes nobody.
  const isSameFinish = before.finished && shown.finished && !hasWorkedSince(evidence, before.since);
  if (isSameFinish) return;
  delete marks.seenAt;
  delete marks.onlyVisited;
  delete marks.keptUnread;
  delete marks.oldFinish;
  delete marks.snoozeEndedAt;
  const wasInTurn = isMidTurn(before.state) || before.state === "background";
  const isNewTurn = wasOutOfSight
    ? (evidence.promptedAt ?? 0) > markedAt
    : (isMidTurn(state) && !wasInTurn) || (before.finished && state !== "ready");
  if (isNewTurn || marks.snoozedBlock || state === "crashed" || state === "exited") {
    delete marks.snoozedUntil;
    delete marks.snoozedBlock;
  }
}
