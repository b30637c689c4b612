import { dirname, join } from "node:path";
import type { Reason } from "../../sessions/session.ts";
import type { Fact } from "../../sessions/signal.ts";
import { listFolder } from "../../system/files.ts";
import { adoptTranscripts, modifiedAt } from "../adopt.ts";
import type { Adapter, AdapterContext, Agent, HookCall } from "../agent.ts";
import { Conversations } from "../conversations.ts";
import { EVENTS } from "../dialect.ts";
import { captionOf, replied, requested, requestTextOf } from "../facts.ts";
import { asText, valueAt } from "../fields.ts";
import { type Dialect, type ReadHook, readHook } from "../read-hook.ts";
import { subcommands } from "../subcommands.ts";
import { ToolCalls } from "../tool-calls.ts";
import { geminiSetup } from "./setup.ts";
import { type Memory, places, transcript } from "./transcript.ts";

export const gemini: Agent = {
  name: "gemini",
  label: "Gemini",
  setup: geminiSetup,
  program: {
    names: ["gemini"],
    path: /@google\/gemini-cli\//,
    headless: /(^| )(-p|--prompt)([ =]|$)/,
    utility: subcommands("extension extensions gemma hook hooks mcp models skill skills"),
  },
  screen: {
    // An approval fires no hook and writes no line: only the title changes. A command that is
    // silent for 30 s gets the waiting title too (0.72.0).
    title: {
      waiting: /Action Required/,
      misleads: "while-a-command-runs",
      working: /^\s*✦/,
      resting: /^\s*◇/,
    },
  },
  resumeCommand: ["gemini", "--resume"],
  blindSpots: [
    "No hook runs in an untrusted folder, so there only the screen shows a request",
    "With no readable title, an approved command looks blocked until it ends or you look at it",
  ],
  adapt,
};

const dialect: Dialect = {
  events: {
    SessionStart: EVENTS.SessionStart,
    SessionEnd: EVENTS.SessionEnd,
    BeforeAgent: EVENTS.UserPromptSubmit,
    BeforeTool: EVENTS.PreToolUse,
    AfterTool(payload, memory, raw) {
      const failed = valueAt(raw, "tool_response", "error");
      return (failed ? EVENTS.PostToolUseFailure : EVENTS.PostToolUse)(payload, memory);
    },
    AfterAgent: () => [{ kind: "ended", outcome: "done" }],
    // Its meaning depends on the transcript: see `dialogOpened`.
    Notification: () => [],
  },
};

function factsOf(hook: ReadHook<Memory>, raw: HookCall["payload"]): Fact[] {
  if (hook.event === "Notification") return dialogOpened(hook, raw.details);
  // The hook's copy of the reply repeats streamed pieces (0.72.0), so the transcript's is better.
  const needsReply = hook.event === "AfterAgent" && !hook.followed.hasTranscript;
  return [...hook.facts(), ...(needsReply ? replied(asText(raw.prompt_response)) : [])];
}

/** The notice names no call. The latest that has started is the one that waits. */
function dialogOpened({ followed, payload }: ReadHook<Memory>, details: unknown): Fact[] {
  if (payload.notification_type !== "ToolPermission") return [];
  const { calls, tools } = followed.memory;
  // A subagent's calls are in a transcript of its own, in a folder named for its parent.
  if (payload.transcript_path && payload.session_id && tools.latest()?.tool === "invoke_agent") {
    const folder = join(dirname(payload.transcript_path), payload.session_id);
    for (const name of listFolder(folder)) {
      const path = join(folder, name);
      if (modifiedAt(path) >= (followed.evidence?.promptedAt ?? 0))
        followed.followTranscript(path, name);
    }
  }
  const type = asText(valueAt(details, "type"));
  const call = tools.latest()?.id;
  const id = calls.at(-1)?.id ?? call;
  const ask = { id: id ?? "notice", reason: reasonOfDialog(type), echo: id === undefined };
  // Of several calls at once, only the notice tells which command or file is meant.
  if (type !== "exec" && type !== "edit") return tools.ask(call, ask);
  return [
    { kind: "asked", ...ask, caption: captionOf(type, details) },
    ...requested(ask.id, requestTextOf(details)),
  ];
}

function reasonOfDialog(type: string): Reason {
  if (type === "ask_user") return "question";
  return type.includes("plan") ? "plan" : "permission";
}

function adapt(context: AdapterContext): Adapter {
  const conversations = new Conversations<Memory>(
    context,
    () => ({ calls: [], hooked: false, tools: new ToolCalls() }),
    transcript,
  );
  const lifecycle = conversations.lifecycle();

  return {
    ...lifecycle,
    hook(call) {
      const hook = readHook(call, dialect, context, conversations);
      if (!hook) return undefined;
      const { followed, payload, stamp } = hook;
      followed.memory.hooked = true;
      // The line that makes AfterAgent an error is written just before it.
      followed.catchUp();
      followed.emit(stamp, factsOf(hook, call.payload));
      followed.followTranscript(payload.transcript_path);
      return followed.subject;
    },
    likelyRequest: ({ conversation }) => conversations.find(conversation)?.memory.likelyRequest,
    reconcile() {
      lifecycle.reconcile();
      adoptTranscripts(context, conversations, places);
    },
  };
}
