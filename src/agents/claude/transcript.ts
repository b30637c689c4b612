import * as z from "zod/mini";
import type { Fact } from "../../sessions/signal.ts";
import { type Calls, reasonOfTool, WAKE_UP } from "../dialect.ts";
import { captionOf, contextFill, cost, editsOf, queued, replied, titled } from "../facts.ts";
import {
  anything,
  asText,
  code,
  flag,
  maybe,
  number,
  path,
  text,
  textOf,
  time,
  word,
} from "../fields.ts";
import { remember } from "../hooked.ts";
import type { Transcript } from "../tracker.ts";

export interface Memory extends Calls {
  /** The prompt id of the transcript's latest turn, and of the turns that it has seen end. */
  turn?: string | undefined;
  finished: string[];
  /** The latest hook that showed the main agent at work. */
  hookedWork?: { turn: string; at: number };
  /** A hook told of a prompt that the transcript has not shown yet. */
  unrecordedPrompt: boolean;
  /** For each queued message, whether the user typed it. */
  queue: boolean[];
  edits: Map<string, Fact[]>;
  tokens?: number;
  window?: number;
}

export const freshMemory = (): Memory => ({
  calls: [],
  finished: [],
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

export const transcript: Transcript<Memory> = {
  read(value, memory) {
    if (BOOKKEEPING.test(asText(Object(value).type))) return { facts: [] };
    const line = lineSchema.safeParse(value).data;
    if (!line) return null;
    const facts = line.isSidechain ? [] : factsOf(line, memory);
    const at = line.timestamp ?? line.call?.at;
    if (!facts.some((fact) => fact.kind === "ended" && !fact.certainty)) return { at, facts };
    remember(memory.finished, memory.turn);
    // Lines are written a moment after their time. A slow hook of this turn can arrive in between, and is not newer than its end.
    const { hookedWork } = memory;
    return {
      at: at && hookedWork && hookedWork.turn === memory.turn ? Math.max(at, hookedWork.at) : at,
      facts,
    };
  },
};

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
      memory.unrecordedPrompt = false;
      if (line.operation === "enqueue")
        memory.queue = [...memory.queue.slice(-99), !WAKE_UP.test(line.content ?? "")];
      else memory.queue = line.operation === "popAll" ? [] : memory.queue.slice(1);
      return [queued(memory.queue.filter(Boolean).length)];
    case "ai-title":
    case "custom-title":
      return titled(line.customTitle ?? line.aiTitle);
    case "cost-state":
      return cost(line.totalCostUSD);
  }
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
  // Slash commands and compactions write user lines too. Prompts of `-p` and of older versions have no origin.
  const isPrompt = origin || (!isMeta && !isCompactSummary && said !== "" && !/^[</]/.test(said));
  if (results.length > 0 || !isPrompt) return results;
  if (promptId !== memory.turn) remember(memory.finished, memory.turn);
  Object.assign(memory, { turn: promptId, unrecordedPrompt: false });
  return [
    { kind: WAKE_UP.test(said) ? "worked" : "prompted" },
    queued(memory.queue.filter(Boolean).length),
  ];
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
  const facts = contextFill(memory.tokens, memory.window);
  for (const { type, id, name, input } of blocksOf(message)) {
    if (type !== "tool_use" || !id) continue;
    const [caption, reason, edits] = [
      captionOf(name, input),
      reasonOfTool(name),
      editsOf(name, input, cwd),
    ];
    if (edits.length > 0 && memory.edits.size < 64) memory.edits.set(id, edits);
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

const UNNAMED_SUBAGENTS = { id: "pending", kind: "subagent" } as const;
const NO_UNNAMED_SUBAGENTS: Fact = { kind: "task", task: UNNAMED_SUBAGENTS, running: false };

function blocksOf(message: Line["message"]): z.output<typeof block>[] {
  return Array.isArray(message?.content) ? message.content : [];
}
