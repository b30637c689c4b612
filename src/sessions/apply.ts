import { judge } from "./judge.ts";
import { type Conversation, currentOf, isMidTurn, newConversation, type Row } from "./row.ts";
import type { Fact, Signal } from "./signal.ts";
import { withFact } from "./weigh.ts";

const MAX_CONVERSATIONS = 12;
const MAX_EDITS = 200;
const SIGNS_OF_LIFE: ReadonlySet<Fact["kind"]> = new Set([
  "found",
  "opened",
  "prompted",
  "worked",
  "tool-started",
  "tool-ended",
  "ended",
  "asked",
  "lost",
]);

/** Adds one signal to what its row knows. */
export function applySignal(row: Row, signal: Signal, now: number): void {
  const { fact, at, source } = signal;
  switch (fact.kind) {
    case "found":
    case "text":
    case "elsewhere":
      return;
    case "placed":
      row.surroundings = { ...row.surroundings, ...fact.surroundings };
      return;
    case "suspended":
      if (fact.stopped) row.suspendedAt ??= at;
      else delete row.suspendedAt;
      return;
    case "screen":
      if (fact.sighting) row.screen = { ...fact.sighting, at };
      else delete row.screen;
      return;
    case "left":
      row.leftAt ??= at;
      return;
    case "died":
      if (outlivesTerminal(row, now)) Object.assign(row, { process: null, detached: true });
      else row.death ??= { at, terminalExists: fact.terminalExists, mayHaveQuit: fact.mayHaveQuit };
      return;
  }
  const hasReturned = fact.kind === "opened" && row.leftAt !== undefined && at > row.leftAt;
  if (hasReturned) delete row.leftAt;
  const conversation = conversationFor(row, signal);
  if (!conversation) return;
  const { details, edited } = conversation;
  if (fact.kind === "details") conversation.details = { ...details, ...fact.details };
  else if (fact.kind === "spent")
    conversation.details = { ...details, costUsd: (details.costUsd ?? 0) + fact.usd };
  else if (fact.kind === "edited")
    conversation.edited = [...new Set([...edited, fact.file])].slice(-MAX_EDITS);
  else {
    const wasClosed = conversation.evidence.closed;
    conversation.evidence = withFact(conversation.evidence, fact, { at, source });
    if (wasClosed && !conversation.evidence.closed) closeOthers(row, conversation, signal);
  }
}

/** Whether the signal can make a new row or conversation. The others only add to a known one. */
export function showsLife({ fact }: Signal): boolean {
  return fact.kind === "status" ? fact.status !== null : SIGNS_OF_LIFE.has(fact.kind);
}

/** Whether the fact puts its session in a state that needs the user. */
export function callsForUser(fact: Fact): boolean {
  if (fact.kind === "status") return fact.status?.is === "waiting";
  if (fact.kind === "ended") return fact.outcome !== "done";
  return fact.kind === "asked" || (fact.kind === "replied" && fact.asks);
}

function conversationFor(row: Row, signal: Signal): Conversation | undefined {
  const id = signal.subject.conversation;
  const known =
    (id === null && currentOf(row)) ||
    row.conversations.find((conversation) => conversation.id === id);
  if (known || !showsLife(signal)) return known;
  const conversation = newConversation(id);
  // The first conversation with an id replaces the nameless one that stood in for it.
  row.conversations = [...row.conversations.filter((other) => other.id !== null), conversation];
  closeOthers(row, conversation, signal);
  if (row.conversations.length > MAX_CONVERSATIONS) {
    const idle = row.conversations.findIndex(({ evidence }) => evidence.closed || evidence.end);
    row.conversations.splice(Math.max(idle, 0), 1);
  }
  return conversation;
}

/** Closes the other conversations of a process that holds one at a time. */
function closeOthers(row: Row, conversation: Conversation, { subject, at, source }: Signal): void {
  if (!subject.sole) return;
  for (const other of row.conversations) {
    if (other === conversation || other.evidence.closed) continue;
    // Without its `openedAt`, the closing cannot be taken for history.
    other.evidence = withFact(
      { ...other.evidence, openedAt: 0 },
      { kind: "closed", leaving: false },
      { at, source },
    );
  }
}

/** Whether a shared server carries a turn on after the terminal's process has gone. */
function outlivesTerminal(row: Row, now: number): boolean {
  return row.conversations.some(({ evidence, details }) => {
    if (!details.server || evidence.closed) return false;
    const isOver = evidence.end !== null && evidence.tasks.length === 0;
    return !isOver && isMidTurn(judge(evidence, now).state);
  });
}
