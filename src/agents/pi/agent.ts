import * as z from "zod/mini";
import type { Fact } from "../../sessions/signal.ts";
import { adoptTranscripts } from "../adopt.ts";
import type { Adapter, AdapterContext, Agent } from "../agent.ts";
import { Conversations } from "../conversations.ts";
import { captionOf, contextFill, editsOf, queued } from "../facts.ts";
import { anything, flag, maybe, number, path, time, word } from "../fields.ts";
import { stampOf, subjectOf } from "../read-hook.ts";
import { piSetup } from "./setup.ts";
import { type Memory, places, transcript } from "./transcript.ts";

export const pi: Agent = {
  name: "pi",
  label: "pi",
  setup: piSetup,
  program: {
    names: ["pi"],
    path: /\/pi-coding-agent\//,
    headless: /(^| )(-p|--print)( |$)/,
    plugin: true,
  },
  blindSpots: ["Escape in the pause before a retry shows as an error"],
  adapt,
};

const eventSchema = z.object({
  type: word,
  at: time,
  reason: word,
  kind: word,
  outcome: word,
  aborted: flag,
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
      hasPendingMessages: flag,
      contextUsage: maybe(z.object({ percent: number })),
    }),
  ),
});
type Event = z.output<typeof eventSchema>;

function adapt(context: AdapterContext): Adapter {
  const conversations = new Conversations<Memory>(
    context,
    () => ({ hooked: false, failed: false, queued: 0, tools: new Map() }),
    transcript,
  );
  const lifecycle = conversations.lifecycle();

  return {
    ...lifecycle,
    resume(subject, file) {
      const reported = context
        .rowOf(subject)
        ?.conversations.some(({ evidence }) => evidence.reportedAt !== null);
      conversations.get(subject).memory.hooked = !!reported;
      lifecycle.resume(subject, file);
    },
    hook(call) {
      const event = eventSchema.parse({ type: call.event, ...call.payload });
      const { ctx } = event;
      if (!ctx?.sessionId && !call.process) return undefined;
      const followed = conversations
        .get(subjectOf(call, context, ctx?.sessionId, true))
        .startedIn(ctx?.cwd);
      const { memory } = followed;
      memory.hooked = true;
      const facts = [...factsOf(event, memory), ...contextFill(ctx?.contextUsage?.percent, 100)];
      if (event.streamingBehavior) memory.queued++;
      else if (ctx?.hasPendingMessages === false) memory.queued = 0;
      if (ctx?.mode) facts.push({ kind: "placed", surroundings: { headless: ctx.mode !== "tui" } });
      followed.emit(stampOf(call, event.at), [...facts, queued(memory.queued)]);
      followed.followTranscript(ctx?.sessionFile);
      return followed.subject;
    },
    reconcile() {
      lifecycle.reconcile();
      adoptTranscripts(context, conversations, places);
    },
  };
}

function factsOf(event: Event, memory: Memory): Fact[] {
  const { reason, toolCallId: id = "" } = event;
  switch (event.type) {
    case "project_trust":
      return [{ kind: "asked", id: "trust", reason: "dialog", paired: true, outlivesTurn: true }];
    case "session_start":
      return [{ kind: "opened", again: reason !== "reload" }];
    case "session_shutdown":
      return reason === "reload" ? [] : [{ kind: "closed", leaving: reason === "quit" }];
    case "agent_start":
      memory.failed = false;
      return [{ kind: "prompted" }];
    case "turn_end":
    case "agent_before_settle": {
      memory.failed = event.outcome === "error";
      const usd = event.message?.usage?.cost?.total;
      return usd && usd > 0 ? [{ kind: "spent", usd }] : [];
    }
    case "agent_settled":
      memory.tools.clear();
      if (event.aborted) return [{ kind: "ended", outcome: "interrupted" }];
      return [{ kind: "ended", outcome: memory.failed ? "errored" : "done" }];
    case "tool_execution_start":
      memory.tools.set(id, editsOf(event.toolName, event.args, event.ctx?.cwd));
      return [{ kind: "tool-started", id, caption: captionOf(event.toolName, event.args) }];
    case "tool_execution_end": {
      const edits = event.isError ? [] : (memory.tools.get(id) ?? []);
      memory.tools.delete(id);
      return [{ kind: "tool-ended", id }, ...edits];
    }
    case "ui_prompt_start": {
      const reasonInTool = event.kind === "confirm" ? "permission" : "question";
      const why = memory.tools.size > 0 ? reasonInTool : "dialog";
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
