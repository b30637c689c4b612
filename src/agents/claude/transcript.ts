import * as z from "zod/mini";
import type { Fact } from "../../sessions/signal.ts";
import { type Calls, reasonOfTool, WAKE_UP } from "../dialect.ts";
import { captionOf, contextFill, cost, editsOf, queued, replied, titled } from "../facts.ts";
import { anything, code, flag, maybe, number, path, text, textOf, time, word } from "../fields.ts";
import type { Transcript } from "../followed-conversation.ts";
import { remember } from "../read-hook.ts";

export interface Memory extends Calls {
  /** The prompt id of the transcript's latest turn. */
  turn?: string | undefined;
  /** The prompt ids of the turns that the transcript has seen end. */
  endedTurns: string[];
  /** The latest hook that showed the main agent at work. */
  lastWorkHook?: { turn: string; at: number };
  /** A hook told of a prompt that the transcript has not shown yet. */
  unrecordedPrompt: boolean;
  /** For each queued message, whether the user typed it. */
  queue: boolean[];
  /** What each open call will have edited, if it succeeds. */
  edits: Map<string, Fact[]>;
  tokens?: number;
  windowSize?: number;
}

export const freshMemory = (): Memory => ({
  calls: [],
  endedTurns: [],
  unrecordedPrompt: false,
  queue: [],
  edits: new Map(),
});

const KINDS = z.enum([
  "user",
  "assistant",
  "system",
  "call-started",
  "declined-call",
  "queue-operation",
  "ai-title",
  "custom-title",
  "cost-state",
]);
const BOOKKEEPING =
  /^(attachment|(permission-)?mode|last-prompt|agent-name|atis-latch|tools-used|file-history|api-request|progress|summary)/;

const block = z.object({
  type: word,
  text,
  id: word,
  name: word,
  input: anything,
  tool_use_id: word,
  is_error: flag,
});
const lineSchema = z.object({
  type: KINDS,
  subtype: word,
  timestamp: time,
  cwd: path,
  promptId: word,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  origin: maybe(z.object({ kind: word })),
  message: maybe(
    z.object({
      content: maybe(z.union([z.string(), z.array(block)])),
      stop_reason: word,
      usage: maybe(
        z.object({
          input_tokens: number,
          cache_creation_input_tokens: number,
          cache_read_input_tokens: number,
        }),
      ),
    }),
  ),
  error: code,
  toolUseId: word,
  call: maybe(z.object({ id: word, at: time })),
  operation: word,
  content: text,
  pendingBackgroundAgentCount: number,
  compactMetadata: maybe(z.object({ trigger: word })),
  aiTitle: text,
  customTitle: text,
  totalCostUSD: number,
});
type Line = z.output<typeof lineSchema>;

const MOST_QUEUED = 100;
const MOST_OPEN_EDITS = 64;

const typeSchema = z.object({ type: z.string() });

export const transcript: Transcript<Memory> = {
  read(value, memory) {
    if (BOOKKEEPING.test(typeSchema.safeParse(value).data?.type ?? "")) return { facts: [] };
    const line = lineSchema.safeParse(value).data;
    if (!line) return null;
    const facts = line.isSidechain ? [] : factsOf(line, memory);
    const at = line.timestamp ?? line.call?.at;
    const endsTurn = facts.some((fact) => fact.kind === "ended" && !fact.certainty);
    if (!endsTurn) return { at, facts };
    remember(memory.endedTurns, memory.turn);
    return { at: at && afterOwnHooks(at, memory), facts };
  },
};

/**
 * A line is written a moment after its time, and a slow hook of the same turn can arrive in
 * between. The end of the turn must not look older than that hook.
 */
function afterOwnHooks(endedAt: number, { lastWorkHook, turn }: Memory): number {
  return lastWorkHook && lastWorkHook.turn === turn ? Math.max(endedAt, lastWorkHook.at) : endedAt;
}

function factsOf(line: Line, memory: Memory): Fact[] {
  switch (line.type) {
    case "user":
      return fromUser(line, memory);
    case "assistant":
      return fromAssistant(line, memory);
    case "system":
      return fromSystem(line, memory);
    case "call-started":
    case "declined-call": {
      const id = line.toolUseId ?? line.call?.id;
      return id ? [{ kind: "answered", id }] : [];
    }
    case "queue-operation":
      return fromQueue(line, memory);
    case "ai-title":
    case "custom-title":
      return titled(line.customTitle ?? line.aiTitle);
    case "cost-state":
      return cost(line.totalCostUSD);
  }
}

function fromQueue({ operation, content = "" }: Line, memory: Memory): Fact[] {
  memory.unrecordedPrompt = false;
  if (operation === "enqueue")
    memory.queue = [...memory.queue, !WAKE_UP.test(content)].slice(-MOST_QUEUED);
  else memory.queue = operation === "popAll" ? [] : memory.queue.slice(1);
  return [queuedByUser(memory)];
}

function queuedByUser({ queue }: Memory): Fact {
  return queued(queue.filter(Boolean).length);
}

function fromUser(
  { message, origin, isMeta, isCompactSummary, promptId }: Line,
  memory: Memory,
): Fact[] {
  const results = blocksOf(message).flatMap(({ tool_use_id: id, is_error }): Fact[] => {
    if (!id) return [];
    const edits = memory.edits.get(id) ?? [];
    memory.edits.delete(id);
    return [{ kind: "tool-ended", id }, ...(is_error ? [] : edits)];
  });
  const said = textOf(message?.content);
  if (!origin && said.startsWith("[Request interrupted by user"))
    return [...results, { kind: "ended", outcome: "interrupted" }];
  // Prompts of `-p` and of older versions have no origin. Nor have the user lines that slash
  // commands and compactions write.
  const looksTyped = !isMeta && !isCompactSummary && said !== "" && !/^[</]/.test(said);
  const isPrompt = origin || looksTyped;
  if (results.length > 0 || !isPrompt) return results;
  if (promptId !== memory.turn) remember(memory.endedTurns, memory.turn);
  memory.turn = promptId;
  memory.unrecordedPrompt = false;
  return [{ kind: WAKE_UP.test(said) ? "worked" : "prompted" }, queuedByUser(memory)];
}

function fromAssistant({ message, isApiErrorMessage, error, cwd }: Line, memory: Memory): Fact[] {
  if (isApiErrorMessage) return [{ kind: "ended", outcome: "errored", cause: error }];
  const {
    input_tokens = 0,
    cache_creation_input_tokens = 0,
    cache_read_input_tokens = 0,
  } = message?.usage ?? {};
  const tokens = input_tokens + cache_creation_input_tokens + cache_read_input_tokens;
  if (tokens > 0) memory.tokens = tokens;
  const facts = contextFill(memory.tokens, memory.windowSize);
  for (const { type, id, name, input } of blocksOf(message)) {
    if (type !== "tool_use" || !id) continue;
    const edits = editsOf(name, input, cwd);
    if (edits.length > 0 && memory.edits.size < MOST_OPEN_EDITS) memory.edits.set(id, edits);
    const caption = captionOf(name, input);
    const reason = reasonOfTool(name);
    facts.push({ kind: "tool-started", id, caption });
    if (reason) facts.push({ kind: "asked", id, reason, caption });
  }
  if (message?.stop_reason !== "end_turn") return facts;
  return [
    ...facts,
    { kind: "ended", outcome: "done", certainty: "inferred" },
    ...replied(textOf(message.content)),
  ];
}

function fromSystem(
  { subtype, pendingBackgroundAgentCount, compactMetadata }: Line,
  memory: Memory,
): Fact[] {
  const done: Fact = { kind: "ended", outcome: "done" };
  if (subtype === "turn_duration") {
    return pendingBackgroundAgentCount
      ? [done, { kind: "task", task: UNNAMED_SUBAGENTS, running: true }]
      : [done, NO_UNNAMED_SUBAGENTS];
  }
  if (subtype === "compact_boundary") {
    delete memory.tokens;
    const emptied: Fact = { kind: "details", details: { contextPercent: null } };
    return compactMetadata?.trigger === "manual"
      ? [emptied, { kind: "prompted" }, done]
      : [emptied];
  }
  // All that a prompt leaves behind when another hook refuses it.
  return subtype === "informational" && memory.unrecordedPrompt ? [{ kind: "withdrawn" }] : [];
}

/** The transcript counts the subagents that still run, and does not name them. */
const UNNAMED_SUBAGENTS = { id: "pending", kind: "subagent" } as const;
const NO_UNNAMED_SUBAGENTS: Fact = { kind: "task", task: UNNAMED_SUBAGENTS, running: false };

function blocksOf(message: Line["message"]): z.output<typeof block>[] {
  return Array.isArray(message?.content) ? message.content : [];
}
