import type { Fact } from "../../sessions/signal.ts";
import { WAKE_UP } from "../dialect.ts";
import { contextFill, cost, queued, replied, titled } from "../facts.ts";
import { asText, textOf, valueAt } from "../fields.ts";
import type { Transcript } from "../followed-conversation.ts";
import { remember } from "../read-hook.ts";
import { type ClaudeState, digestOf } from "./memory.ts";
import { toolAnswered, toolEnded, toolStarted } from "./tools.ts";
import { BOOKKEEPING, blocksOf, type Line, readLine } from "./transcript-line.ts";

const MAX_QUEUED = 100;
/** The transcript counts the subagents and workflows that still run, and does not name them. */
const UNNAMED_SUBAGENTS = { id: "pending", kind: "subagent" } as const;

export const transcript: Transcript<ClaudeState> = {
  read(value, memory, actor) {
    if (memory.phase === "after-shell-line" && asksModel(value)) {
      memory.phase = "in-turn";
      const at = Date.parse(asText(valueAt(value, "timestamp"))) || undefined;
      return { at, facts: [{ kind: "prompted" }] };
    }
    if (BOOKKEEPING.test(asText(valueAt(value, "type")))) return { facts: [] };
    const line = readLine(value);
    if (!line) return null;
    const at = line.timestamp ?? line.call?.at;
    if (actor) return { at, facts: toolFacts(line, memory, actor) };
    const facts = line.isSidechain ? [] : factsOf(line, memory);
    const endsTurn = facts.some((fact) => fact.kind === "ended" && !fact.certainty);
    if (!endsTurn) return { at, facts };
    remember(memory.endedTurns, memory.turn);
    return { at: at && afterOwnHooks(at, memory), facts };
  },
};

/** Whether the line records a request of the main agent to its model. */
function asksModel(line: unknown): boolean {
  const isMainAgent = asText(valueAt(line, "querySource")).startsWith("repl_main_thread");
  return isMainAgent && valueAt(line, "type") === "api-request";
}

/**
 * A line is written a moment after its time, and a slow hook of the same turn can arrive in
 * between. The end of the turn must not look older than that hook.
 */
function afterOwnHooks(endedAt: number, { lastWorkHook, turn }: ClaudeState): number {
  return lastWorkHook && lastWorkHook.turn === turn ? Math.max(endedAt, lastWorkHook.at) : endedAt;
}

function factsOf(line: Line, memory: ClaudeState): Fact[] {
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
      return id ? toolAnswered(id, memory) : [];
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

function toolFacts(line: Line, memory: ClaudeState, actor?: string): Fact[] {
  return blocksOf(line).flatMap(({ type, id, name: tool, input, tool_use_id, is_error }) => {
    if (tool_use_id) return toolEnded(tool_use_id, !is_error, actor, memory);
    if (type !== "tool_use" || !id) return [];
    return toolStarted({ id, tool, input, actor, cwd: line.cwd }, memory);
  });
}

function fromQueue({ operation, content = "" }: Line, memory: ClaudeState): Fact[] {
  memory.unrecordedPrompt = false;
  if (operation === "enqueue")
    memory.queue = [...memory.queue, !WAKE_UP.test(content)].slice(-MAX_QUEUED);
  else memory.queue = operation === "popAll" ? [] : memory.queue.slice(1);
  return [queuedByUser(memory)];
}

function queuedByUser({ queue }: ClaudeState): Fact {
  return queued(queue.filter(Boolean).length);
}

function fromUser(line: Line, memory: ClaudeState): Fact[] {
  const results = toolFacts(line, memory);
  const said = textOf(line.message?.content);
  if (!line.origin && said.startsWith("[Request interrupted by user")) {
    memory.phase = "cut-short";
    return [...results, { kind: "ended", outcome: "interrupted" }];
  }
  if (line.toolUseResult.isAsync)
    return [...results, { kind: "task", task: UNNAMED_SUBAGENTS, running: true }];
  if (results.length > 0) return results;
  if (!isPrompt(line, said, memory)) {
    memory.phase = phaseAfter(said, memory);
    // The hooks of a turn that answers a shell line name that line's id.
    if (memory.phase === "after-shell-line") memory.turn = line.promptId ?? memory.turn;
    return [];
  }
  if (line.promptId !== memory.turn) remember(memory.endedTurns, memory.turn);
  remember(memory.recorded, digestOf(said));
  memory.turn = line.promptId;
  memory.phase = "in-turn";
  memory.unrecordedPrompt = false;
  return [{ kind: WAKE_UP.test(said) ? "worked" : "prompted" }, queuedByUser(memory)];
}

function phaseAfter(said: string, { phase }: ClaudeState): ClaudeState["phase"] {
  // A shell line runs only between turns, so a turn that looks open was stopped with no line.
  if (said.startsWith("<bash-")) return "after-shell-line";
  if (phase === "in-turn") return phase;
  return /^<command-(name|message)>/.test(said) ? "after-slash-command" : "between-turns";
}

/** Slash commands, compactions and the user's own shell lines write `user` lines too. */
function isPrompt(
  { origin, isMeta, isCompactSummary }: Line,
  said: string,
  memory: ClaudeState,
): boolean {
  // The model may or may not answer a shell line. If it does, the request to it begins the turn.
  if (/^<(bash|local-command)-/.test(said)) return false;
  if (origin) return true;
  // Prompts of `-p` and of older versions have no origin. A skill's text follows its command.
  if (isMeta) return memory.phase === "after-slash-command";
  return !isCompactSummary && said !== "" && !/^[</]/.test(said);
}

function fromAssistant(line: Line, memory: ClaudeState): Fact[] {
  const { message, quotaLimits } = line;
  if (line.isApiErrorMessage) {
    memory.phase = "cut-short";
    const resetsAt = quotaLimits?.resetsAt && quotaLimits.resetsAt * 1000;
    return [{ kind: "ended", outcome: "errored", cause: line.error, resetsAt }];
  }
  const isModelAtWork = !line.isAbortedMidStream && message?.model !== "<synthetic>";
  const beginsTurn = isModelAtWork && memory.phase !== "in-turn";
  if (beginsTurn) memory.phase = "in-turn";
  const tokens = Object.values(message?.usage ?? {}).reduce((sum = 0, part = 0) => sum + part, 0);
  if (tokens) memory.tokens = tokens;

  const facts: Fact[] = beginsTurn ? [{ kind: "prompted" }] : [];
  facts.push(...contextFill(memory.tokens, memory.windowSize), ...toolFacts(line, memory));
  if (message?.stop_reason !== "end_turn") return facts;
  const reply = replied(textOf(message.content));
  return [...facts, { kind: "ended", outcome: "done", certainty: "inferred" }, ...reply];
}

function fromSystem(line: Line, memory: ClaudeState): Fact[] {
  const done: Fact = { kind: "ended", outcome: "done" };
  if (line.subtype === "turn_duration") {
    // 2.1.193 writes this line after an error too.
    const hasEnded = memory.phase === "cut-short";
    memory.phase = "between-turns";
    const running = !!(line.pendingBackgroundAgentCount || line.pendingWorkflowCount);
    const pending: Fact = { kind: "task", task: UNNAMED_SUBAGENTS, running };
    return hasEnded ? [pending] : [done, pending];
  }
  if (line.subtype === "compact_boundary") {
    delete memory.tokens;
    const emptied: Fact = { kind: "details", details: { contextPercent: null } };
    const isOwnTurn = line.compactMetadata?.trigger === "manual";
    return isOwnTurn ? [emptied, { kind: "prompted" }, done] : [emptied];
  }
  // This is all that a prompt leaves behind when another hook refuses it.
  const wasRefused = line.subtype === "informational" && memory.unrecordedPrompt;
  return wasRefused ? [{ kind: "withdrawn" }] : [];
}
