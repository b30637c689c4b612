import * as z from "zod/mini";
import type { Fact } from "../../sessions/signal.ts";
import type { AdapterContext, HookCall } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import type { ExtraSource, ReadHook } from "../define-agent.ts";
import { type Calls, EVENTS } from "../dialect.ts";
import { contextFill, editsOf, named } from "../facts.ts";
import { anything, listOf, number, word } from "../fields.ts";
import type { FollowedConversation } from "../followed-conversation.ts";
import { inDialect } from "../read-hook.ts";

export interface QwenState extends Calls {
  /** The id of the latest prompt. */
  turn?: string | undefined;
  /** When it last said that it is idle. */
  idleAt?: number;
  /** That notice named the open turn, as it does when the turn has failed. */
  awaitsFailure?: boolean;
  /** A background subagent's request, which it refuses by itself unless a notice follows. */
  unshownRequest?: Fact[] | undefined;
}

/** The hook of a failed turn can come after the notice that it is idle (0.24.4). */
const FAILURE_LAG_MS = 3000;

const taskSchema = listOf({ id: word, status: word, agent_type: word });
const batchSchema = listOf({
  tool_call_id: word,
  tool_name: word,
  tool_input: anything,
  status: word,
});
const usageSchema = z.object({ context_usage: number });

export const hooks = inDialect<QwenState>({
  events: EVENTS,
  fields: (raw) => ({
    turn_id: raw.prompt_id,
    // PostToolBatch knows a call only by this id.
    tool_use_id: raw.tool_call_id ?? raw.tool_use_id,
    background_tasks:
      raw.background_tasks &&
      taskSchema
        .parse(raw.background_tasks)
        .map((task) => ({ ...task, type: task.agent_type ? "subagent" : "command" })),
  }),
  facts: factsOf,
});

/** An idle notice that no failure has followed was an interrupt. */
export function lateInterrupts(
  context: AdapterContext,
  conversations: Conversations<QwenState>,
): ExtraSource<QwenState> {
  return {
    tick() {
      for (const followed of conversations.values()) {
        const { idleAt = 0, awaitsFailure } = followed.memory;
        if (!awaitsFailure || context.now() - idleAt < FAILURE_LAG_MS) continue;
        followed.memory.awaitsFailure = false;
        followed.emit({ at: idleAt, source: "hook" }, [interruptOf(followed)]);
      }
    },
  };
}

function factsOf(hook: ReadHook<QwenState>, { payload: raw }: HookCall): Fact[] {
  const { followed, payload } = hook;
  const { memory } = followed;
  const actor = payload.agent_id;
  const isOfBackgroundTask =
    followed.evidence?.end && followed.evidence.tasks.some(({ id }) => id === actor);
  switch (hook.event) {
    case "SessionStart":
      // The name of the conversation before it is not this one's.
      return payload.source === "clear" ? [...hook.facts(), named(undefined)] : hook.facts();
    case "UserPromptSubmit":
      if (actor) return [];
      memory.turn = payload.turn_id;
      // Tools' results go back to the model as an empty prompt.
      return payload.prompt === "" ? [{ kind: "worked" }] : hook.facts();
    case "PermissionRequest":
      if (!isOfBackgroundTask) return hook.facts();
      memory.unshownRequest = hook.facts();
      return [];
    case "PreToolUse":
      // It comes after the user's answer, also for a tool that asks a question.
      return [
        { kind: "answered", actor: actor ?? null },
        ...hook.facts().filter(({ kind }) => kind !== "asked"),
      ];
    case "PostToolBatch":
      memory.unshownRequest = undefined;
      memory.calls = memory.calls.filter((call) => call.actor !== actor);
      return [...hook.facts(), ...batchEnded(raw.tool_calls, hook)];
    case "Notification":
      return noticed(hook);
    case "SubagentStop":
      // Its report wakes the agent, with no hook.
      return isOfBackgroundTask ? [...hook.facts(), { kind: "worked" }] : hook.facts();
    case "StopFailure":
      // It is stamped before the idle notice, and must overrule what was concluded from that.
      followed.emit(
        { ...hook.stamp, at: Math.max(hook.stamp.at, memory.idleAt ?? 0) },
        hook.facts(),
      );
      return [];
    case "Stop":
      return [...hook.facts(), ...contextFill(usageSchema.parse(raw).context_usage, 1)];
    default:
      return hook.facts();
  }
}

function batchEnded(calls: unknown, { payload }: ReadHook<QwenState>): Fact[] {
  return batchSchema
    .parse(calls)
    .flatMap((call): Fact[] => [
      { kind: "tool-ended", id: call.tool_call_id ?? "", actor: payload.agent_id },
      ...(call.status === "success" ? editsOf(call.tool_name, call.tool_input, payload.cwd) : []),
    ]);
}

function noticed({ followed, payload, stamp }: ReadHook<QwenState>): Fact[] {
  const { memory } = followed;
  if (payload.notification_type === "permission_prompt") return memory.unshownRequest ?? [];
  // The notice can come seconds after a turn's end, when the next one has begun.
  const isOfEarlierTurn = payload.turn_id && payload.turn_id !== memory.turn;
  if (payload.notification_type !== "idle_prompt" || isOfEarlierTurn) return [];
  memory.idleAt = stamp.at;
  memory.awaitsFailure = payload.turn_id !== undefined;
  return memory.awaitsFailure ? [] : [interruptOf(followed)];
}

/**
 * Escape fires no hook of its own. Going idle in an open turn is all that shows it. A reply that
 * was cut short reads as an end in the transcript, so that end does not close the turn.
 */
function interruptOf({ evidence }: FollowedConversation<QwenState>): Fact {
  const isEndOnlySuggested = evidence?.end?.certainty === "inferred";
  return { kind: "ended", outcome: "interrupted", ifOpen: !isEndOnlySuggested };
}
