import { withFact } from "./evidence.ts";
import { judge } from "./judge.ts";
import { type Conversation, currentOf, isMidTurn, newConversation, type Row } from "./row.ts";
import type { Signal } from "./signal.ts";

const MOST_CONVERSATIONS = 12;
const MOST_EDITS = 200;

/** Adds one signal to what its row knows. */
export function applySignal(row: Row, signal: Signal, now: number): void {
  const { fact, at, source } = signal;
  switch (fact.kind) {
    case "found":
    case "text":
      return;
    case "placed":
      row.surroundings = { ...row.surroundings, ...fact.surroundings };
      return;
    case "left":
      row.leftAt ??= at;
      return;
    case "died":
      if (outlivesTerminal(row, now)) Object.assign(row, { process: null, detached: true });
      else row.death ??= { at, terminalExists: fact.terminalExists };
      return;
  }
  if (fact.kind === "opened" && at > (row.leftAt ?? at)) delete row.leftAt;
  const conversation = conversationFor(row, signal);
  if (!conversation) return;
  const { details, edited } = conversation;
  if (fact.kind === "details") conversation.details = { ...details, ...fact.details };
  else if (fact.kind === "spent")
    conversation.details = { ...details, costUsd: (details.costUsd ?? 0) + fact.usd };
  else if (fact.kind === "edited")
    conversation.edited = [...new Set([...edited, fact.file])].slice(-MOST_EDITS);
  else {
    const wasClosed = conversation.evidence.closed;
    conversation.evidence = withFact(conversation.evidence, fact, { at, source });
    if (wasClosed && !conversation.evidence.closed) takeOver(row, conversation, signal);
  }
}

/** Whether the signal shows a life of its own. The others only add to a session that is known. */
export function showsLife({ fact }: Signal): boolean {
  if (fact.kind === "status") return fact.status !== null;
  return [
    "found",
    "opened",
    "prompted",
    "worked",
    "tool-started",
    "tool-ended",
    "ended",
    "asked",
    "lost",
  ].includes(fact.kind);
}

function conversationFor(row: Row, signal: Signal): Conversation | undefined {
  const id = signal.subject.conversation;
  const known =
    (id === null && currentOf(row)) ||
    row.conversations.find((conversation) => conversation.id === id);
  if (known || !showsLife(signal)) return known;
  const conversation = newConversation(id);
  // What was known before the agent named a conversation was about none.
  row.conversations = [...row.conversations.filter((other) => other.id !== null), conversation];
  takeOver(row, conversation, signal);
  if (row.conversations.length > MOST_CONVERSATIONS) {
    const idle = row.conversations.findIndex(({ evidence }) => evidence.closed || evidence.end);
    row.conversations.splice(Math.max(idle, 0), 1);
  }
  return conversation;
}

function takeOver(row: Row, conversation: Conversation, { subject, at, source }: Signal): void {
  if (!subject.sole) return;
  for (const other of row.conversations) {
    if (other === conversation || other.evidence.closed) continue;
    other.evidence = withFact(
      { ...other.evidence, openedAt: 0 },
      { kind: "closed", leaving: false },
      { at, source },
    );
  }
}

function outlivesTerminal(row: Row, now: number): boolean {
  return row.conversations.some(({ evidence, details }) => {
    if (!details.server || evidence.closed) return false;
    return isMidTurn(judge(evidence, now).state) && !(evidence.end && evidence.tasks.length === 0);
  });
}
