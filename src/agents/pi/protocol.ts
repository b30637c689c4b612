import * as z from "zod/mini";
import type { Fact } from "../../sessions/signal.ts";
import { adoptedTranscripts } from "../adopt.ts";
import type { AdapterContext, HookCall } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import type { AgentDefinition, ExtraSource, HookParser } from "../define-agent.ts";
import { contextFill, cost, named, queued } from "../facts.ts";
import { requestFailed } from "../failures.ts";
import { anything, ending, flag, maybe, number, path, text, time, word } from "../fields.ts";
import { stampOf, subjectOf } from "../read-hook.ts";
import { ToolCalls } from "../tool-calls.ts";
import { type PiState, places, transcript } from "./transcript.ts";

const eventSchema = z.object({
  type: word,
  at: time,
  reason: word,
  kind: word,
  outcome: word,
  aborted: flag,
  stopReason: word,
  statusCode: number,
  /** Of the whole session. */
  costUsd: number,
  willContinue: flag,
  asks: flag,
  ending,
  isError: flag,
  toolCallId: word,
  toolName: word,
  args: anything,
  streamingBehavior: word,
  message: maybe(
    z.object({ usage: maybe(z.object({ cost: maybe(z.object({ total: number })) })) }),
  ),
  ctx: maybe(
    z.object({
      cwd: path,
      mode: word,
      sessionId: word,
      sessionFile: path,
      sessionName: text,
      hasPendingMessages: flag,
      contextUsage: maybe(z.object({ percent: number })),
    }),
  ),
});
type Event = z.output<typeof eventSchema>;

/** How a fork differs from pi. */
export interface Fork {
  /** The event as pi would have sent it. */
  translate?(event: Event): Event;
  /** The tool that asks the user a question, with no event for its dialog. */
  askingTool?: string;
}

/** The part of an agent's definition that pi shares with its forks. */
export function piProtocol(
  fork: Fork = {},
): Pick<AgentDefinition<PiState>, "memory" | "hooks" | "transcript" | "sources"> {
  return {
    memory: () => ({ hooked: false, failed: false, queued: 0, tools: new ToolCalls() }),
    hooks: parserOf(fork),
    transcript,
    sources: [adoptedTranscripts(places), hookedTranscripts],
  };
}

function parserOf(fork: Fork): HookParser<PiState> {
  return (context, conversations) => (call) => {
    const sent = eventSchema.parse({ type: call.event, ...call.payload });
    const event = fork.translate?.(sent) ?? sent;
    const { ctx } = event;
    if (!ctx?.sessionId && !call.process) return null;
    // A subagent can run inside the terminal's process, as a session with no interface.
    const isSubagent = ctx?.mode && ctx.mode !== "tui" && hasInterface(context, call);
    if (isSubagent) return null;
    const followed = conversations
      .get(subjectOf(call, context, ctx?.sessionId, true))
      .startedIn(ctx?.cwd);
    const { memory } = followed;
    memory.hooked = true;
    return {
      followed,
      event: event.type ?? "",
      payload: { transcript_path: ctx?.sessionFile },
      stamp: stampOf(call, event.at),
      facts: () => [...factsOf(event, memory, fork), ...detailsOf(event, memory)],
    };
  };
}

/** What passes between the hooks and the transcript. */
function hookedTranscripts(
  context: AdapterContext,
  conversations: Conversations<PiState>,
): ExtraSource<PiState> {
  return {
    resume(subject) {
      const known = context.rowOf(subject)?.conversations ?? [];
      const reported = known.some(({ evidence }) => evidence.reportedAt !== null);
      conversations.get(subject).memory.hooked = reported;
    },
    afterFacts: ({ followed, payload }) => followed.followTranscript(payload.transcript_path),
  };
}

/** What every event tells besides its own news. */
function detailsOf({ ctx, streamingBehavior, costUsd }: Event, memory: PiState): Fact[] {
  const facts = contextFill(ctx?.contextUsage?.percent, 100);
  if (streamingBehavior) memory.queued++;
  else if (ctx?.hasPendingMessages === false) memory.queued = 0;
  if (ctx?.mode) facts.push({ kind: "placed", surroundings: { headless: ctx.mode !== "tui" } });
  return [...facts, ...cost(costUsd), queued(memory.queued)];
}

function hasInterface(context: AdapterContext, call: HookCall): boolean {
  const row = call.process && context.rowOf(subjectOf(call, context, undefined, true));
  return row?.surroundings.headless === false;
}

function factsOf(event: Event, memory: PiState, fork: Fork): Fact[] {
  const { reason, toolCallId: id = "" } = event;
  switch (event.type) {
    case "project_trust":
      return [{ kind: "asked", id: "trust", reason: "dialog", paired: true, outlivesTurn: true }];
    case "session_start":
      return [{ kind: "opened", again: reason !== "reload" }, named(event.ctx?.sessionName)];
    case "session_info_changed":
      return [named(event.ctx?.sessionName)];
    case "session_shutdown":
      return reason === "reload" ? [] : [{ kind: "closed", leaving: reason === "quit" }];
    case "agent_start":
      memory.failed = false;
      memory.retryIsDue = false;
      return [{ kind: "prompted" }];
    case "turn_end":
    case "agent_before_settle": {
      memory.failed = event.outcome === "error";
      if (event.type === "turn_end") memory.status = event.statusCode;
      const usd = event.message?.usage?.cost?.total;
      const spent: Fact[] = usd && usd > 0 ? [{ kind: "spent", usd }] : [];
      return event.asks === undefined
        ? spent
        : [...spent, { kind: "replied", asks: event.asks, ending: event.ending }];
    }
    case "agent_settled":
      memory.tools.clear();
      // Escape in the pause before a retry leaves the failure as the last word.
      if (event.aborted || event.stopReason === "aborted" || (memory.failed && memory.retryIsDue))
        return [{ kind: "ended", outcome: "interrupted" }];
      if (memory.failed || event.stopReason === "error")
        return [requestFailed({ status: memory.status }, event.at)];
      return [{ kind: "ended", outcome: "done" }];
    case "tool_execution_start": {
      const { toolName: tool, args: input } = event;
      const started = memory.tools.start({ id, tool, input, cwd: event.ctx?.cwd });
      const asks = tool !== undefined && tool === fork.askingTool;
      return asks ? [...started, { kind: "asked", id, reason: "question", paired: true }] : started;
    }
    case "tool_execution_end":
      return memory.tools.end(id, !event.isError);
    case "tool_approval_requested":
      return [{ kind: "asked", id, reason: "permission", paired: true }];
    case "tool_approval_resolved":
      return [{ kind: "answered", id }];
    case "ui_prompt_start": {
      const reasonInTool = event.kind === "confirm" ? "permission" : "question";
      const why = memory.tools.latest() ? reasonInTool : "dialog";
      return [{ kind: "asked", id: "dialog", reason: why, paired: true, outlivesTurn: true }];
    }
    case "ui_prompt_end":
      return [{ kind: "answered", id: "dialog" }];
    // A compaction that the user asked for has no agent events around it.
    case "session_before_compact":
      return reason === "manual" ? [{ kind: "prompted" }] : [];
    case "session_compact":
      return reason === "manual" ? [{ kind: "ended", outcome: "done" }] : [];
    case "session_compact_failed": {
      const outcome = event.aborted === false ? "errored" : "interrupted";
      return reason === "manual" ? [{ kind: "ended", outcome }] : [];
    }
    default:
      return [];
  }
}
