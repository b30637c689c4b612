import { isBusyAnyway } from "./evidence.ts";
import { judge, SETTLE_MS, type Verdict } from "./judge.ts";
import { type Conversation, currentOf, isMidTurn, type Row } from "./row.ts";
import { STATES } from "./session.ts";

/** What follows at once is known within this time, also from a file that is polled. */
const FOLLOW_UP_MS = 1300;

export type RowVerdict = Verdict & { conversation: string | null };

/** A row's state is its most urgent live conversation's, unless its process says otherwise. */
export function judgeRow(row: Row, now: number): RowVerdict {
  const verdict = ofConversations(row, now);
  const { conversation } = verdict;
  if (row.leftAt !== undefined)
    return { state: "exited", at: row.leftAt, rule: "it said goodbye", conversation };
  if (row.death && verdict.state !== "exited") {
    const { at, terminalExists, mayHaveQuit } = row.death;
    if (!isMidTurn(verdict.state))
      return { state: "exited", at, rule: "its process has ended", conversation };
    if (!terminalExists)
      return { state: "exited", at, rule: "its terminal was closed", conversation };
    if (mayHaveQuit) {
      const rule = "its process ended while it was not watched";
      return { state: "exited", at, rule, conversation };
    }
    return {
      state: "crashed",
      at,
      settlesAt: at + SETTLE_MS,
      rule: "its process died in mid-turn with no goodbye",
      conversation,
    };
  }
  if (row.suspendedAt !== undefined && isMidTurn(verdict.state)) {
    const rule = "its process was suspended in mid-turn";
    return { state: "interrupted", reason: "suspended", at: row.suspendedAt, rule, conversation };
  }
  if (row.detached && verdict.state === "working") {
    return {
      ...verdict,
      state: "background",
      at: now,
      rule: "its terminal has left, and a server carries the turn on",
    };
  }
  return ofScreen(row, verdict) ?? verdict;
}

/** The screen is the last witness: it speaks only where the other sources explain nothing. */
function ofScreen(row: Row, others: RowVerdict): RowVerdict | undefined {
  const { screen, suspendedAt } = row;
  if (!screen || screen.dismissed || suspendedAt !== undefined) return undefined;
  const { state, reason, rule, at } = screen;
  const mayHideDialog = others.state === "ready" || others.state === "working";
  const evidence = currentOf(row)?.evidence;
  const mayHideWork =
    !isMidTurn(others.state) && !!evidence && isBusyAnyway(evidence) && at > others.at;
  const decides =
    others.state === "unknown" ||
    (state === "blocked" && mayHideDialog) ||
    (state === "working" && mayHideWork);
  if (!decides) return undefined;
  // The next reading tells when a dialog has gone, so a look at the pane does not end the block.
  const tracked = state === "blocked";
  return {
    ...others,
    state,
    reason,
    rule,
    at,
    inferred: true,
    tracked,
    finished: state === "done",
  };
}

function ofConversations(row: Row, now: number): RowVerdict {
  const current = currentOf(row);
  if (!current) return withNoneOpen(row);
  let best: RowVerdict = { ...judgeCurrent(row, current, now), conversation: current.id };
  let expiresAt = best.expiresAt;
  for (const other of row.conversations) {
    if (other === current || other.evidence.closed) continue;
    const verdict = judge(other.evidence, now);
    if (verdict.expiresAt)
      expiresAt = Math.min(verdict.expiresAt, expiresAt ?? Number.POSITIVE_INFINITY);
    // A conversation that the user has left matters while it runs. Its end matters until the
    // current one is heard from again.
    const live =
      isMidTurn(verdict.state) ||
      verdict.state === "background" ||
      verdict.at > current.evidence.heardAt;
    if (live && rankOf(verdict) < rankOf(best)) best = { ...verdict, conversation: other.id };
  }
  return expiresAt ? { ...best, expiresAt } : best;
}

/** Lower is more urgent. A row has not finished while one of its conversations works. */
function rankOf({ state, finished, reason }: Verdict): number {
  const needsNobody = finished && reason !== "question";
  if (!needsNobody) return STATES.indexOf(state);
  // Between `working` and the state after it, in their own order.
  return STATES.indexOf("working") + STATES.indexOf(state) / STATES.length;
}

/** An end waits to be shown while something may be about to replace it. */
function judgeCurrent(row: Row, { evidence, details }: Conversation, now: number): Verdict {
  const verdict = judge(evidence, now);
  const { end, reading } = evidence;
  if (!end || isMidTurn(verdict.state)) return verdict;
  const waits = [verdict.settlesAt ?? 0];
  if (details.queued) waits.push(end.at + FOLLOW_UP_MS);
  const wouldCount = verdict.state === "errored" || verdict.reason === "question";
  // A task's end or a goal begins a turn by itself, and a status would tell of that.
  if (wouldCount && reading) waits.push(Math.max(end.at, reading.at) + SETTLE_MS);
  // A rewind closes a conversation and opens it again, and uncovers an older one meanwhile.
  for (const { evidence: other } of row.conversations)
    if (other.closed && other.openedAt > end.at) waits.push(other.closed.at + FOLLOW_UP_MS);
  const settlesAt = Math.max(...waits);
  return settlesAt ? { ...verdict, settlesAt } : verdict;
}

function withNoneOpen(row: Row): RowVerdict {
  const last = row.conversations
    .toSorted((a, b) => (a.evidence.closed?.at ?? 0) - (b.evidence.closed?.at ?? 0))
    .at(-1);
  const closed = last?.evidence.closed;
  if (!closed)
    return {
      state: "unknown",
      at: row.foundAt,
      rule: "its process was found, and nothing reports on it",
      conversation: null,
    };
  const base = { at: closed.at, conversation: last.id };
  if (closed.leaving || !row.process)
    return { ...base, state: "exited", rule: "its conversation has ended" };
  return { ...base, state: "ready", rule: "its process lives on with no conversation" };
}
