import { judge, SETTLE_MS, type Verdict } from "./judge.ts";
import { type Conversation, currentOf, isMidTurn, type Row } from "./row.ts";
import { STATES } from "./session.ts";

/** The turn of a queued prompt is known within this time, also from a file that is polled. */
const QUEUED_TURN_MS = 1300;

export type RowVerdict = Verdict & { conversation: string | null };

/** A row's state is its most urgent live conversation's, unless its process says otherwise. */
export function judgeRow(row: Row, now: number): RowVerdict {
  const verdict = ofConversations(row, now);
  const { conversation } = verdict;
  if (row.leftAt !== undefined)
    return { state: "exited", at: row.leftAt, rule: "it said goodbye", conversation };
  if (row.death && verdict.state !== "exited") {
    const { at, terminalExists } = row.death;
    if (!isMidTurn(verdict.state))
      return { state: "exited", at, rule: "its process has ended", conversation };
    if (!terminalExists)
      return { state: "exited", at, rule: "its terminal was closed", conversation };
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
function ofScreen({ screen, suspendedAt }: Row, others: RowVerdict): RowVerdict | undefined {
  if (!screen || screen.dismissed || suspendedAt !== undefined) return undefined;
  const { state, reason, rule, at } = screen;
  const mayHideDialog = others.state === "ready" || others.state === "working";
  const decides = others.state === "unknown" || (state === "blocked" && mayHideDialog);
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
  let best: RowVerdict = { ...judgeConversation(current, now), conversation: current.id };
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
    if (live && STATES.indexOf(verdict.state) < STATES.indexOf(best.state))
      best = { ...verdict, conversation: other.id };
  }
  return expiresAt ? { ...best, expiresAt } : best;
}

/**
 * A queued prompt, a task's end or a goal can begin the next turn a moment after this one's end. So
 * an end waits if a prompt is queued, or if it would count and a status would tell of that turn.
 */
function judgeConversation({ evidence, details }: Conversation, now: number): Verdict {
  const verdict = judge(evidence, now);
  const { end, reading } = evidence;
  if (!end || isMidTurn(verdict.state)) return verdict;
  const wouldCount = verdict.state === "errored" || verdict.reason === "question";
  if (!details.queued && !(wouldCount && reading)) return verdict;
  const settlesAt = details.queued
    ? end.at + QUEUED_TURN_MS
    : Math.max(end.at, reading?.at ?? 0) + SETTLE_MS;
  return { ...verdict, settlesAt: Math.max(verdict.settlesAt ?? 0, settlesAt) };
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
