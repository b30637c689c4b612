import { dirname, join } from "node:path";
import type { Reason } from "../../sessions/session.ts";
import type { Fact } from "../../sessions/signal.ts";
import { listFolder } from "../../system/files.ts";
import { adoptedTranscripts, modifiedAt } from "../adopt.ts";
import type { AdapterContext, HookCall } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import type { ExtraSource, ReadHook } from "../define-agent.ts";
import { defineAgent } from "../define-agent.ts";
import { EVENTS, type Events } from "../dialect.ts";
import { captionOf, replied, requested, requestTextOf } from "../facts.ts";
import { asText, valueAt } from "../fields.ts";
import { inDialect } from "../read-hook.ts";
import { subcommands } from "../subcommands.ts";
import { ToolCalls } from "../tool-calls.ts";
import { backgroundCommands } from "./background-commands.ts";
import { type GeminiState, places, transcript } from "./transcript.ts";

const events: Events = {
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
};

export const gemini = defineAgent({
  name: "gemini",
  label: "Gemini",
  setup: {
    label: "Gemini CLI",
    newestRun: "0.72.0",
    folder: ".gemini",
    override: { variable: "GEMINI_CLI_HOME", below: ".gemini" },
    transcripts: /\/tmp\/[^/]+\/chats\/session-[^/]+\.jsonl$/,
    hooks: {
      shape: "grouped",
      file: "settings.json",
      events: [
        "SessionStart",
        "SessionEnd",
        "BeforeAgent",
        "AfterAgent",
        "BeforeTool",
        "AfterTool",
        "Notification",
      ],
      replaceable: { events: ["BeforeTool", "AfterTool"], since: "0.72.0" },
      name: "beckon",
      timeout: 5000,
      offSwitches: [
        { setting: "hooksConfig.enabled", off: false },
        { setting: "hooksConfig.disabled", off: "beckon" },
      ],
      windowsShell: "powershell",
    },
    notes: {
      install: "Restart any running Gemini CLI. It runs hooks only in folders that you trust.",
    },
  },
  program: {
    names: ["gemini"],
    path: /@google\/gemini-cli\//,
    headless: /(^| )(-p|--prompt)([ =]|$)/,
    listFlags: /^(-e|--extensions|--include-directories|--allowed-[\w-]+)$/,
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
    commandsMayAsk: true,
  },
  resumeCommand: ["gemini", "--resume"],
  tellOfEachTurn: ["hook", "transcript"],
  blindSpots: [
    "No hook runs in an untrusted folder, so there only the screen shows a request",
    "With no readable title, an approved command can look blocked until it ends",
  ],
  memory: (): GeminiState => ({ calls: [], hooked: false, seenCalls: [], tools: new ToolCalls() }),
  hooks: inDialect({ events, facts: factsOf }),
  transcript,
  sources: [adoptedTranscripts(places), hookedTranscripts, backgroundCommands],
});

function factsOf(hook: ReadHook<GeminiState>, { payload: raw }: HookCall): Fact[] {
  if (hook.event === "Notification") return dialogOpened(hook, raw.details);
  // The hook's copy of the reply repeats streamed pieces (0.72.0), so the transcript's is better.
  const needsReply = hook.event === "AfterAgent" && !hook.followed.hasTranscript;
  return [...hook.facts(), ...(needsReply ? replied(asText(raw.prompt_response)) : [])];
}

/** The notice names no call. The latest that has started is the one that waits. */
function dialogOpened({ followed, payload }: ReadHook<GeminiState>, details: unknown): Fact[] {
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

/** What passes between the hooks and the transcript. */
function hookedTranscripts(
  _context: AdapterContext,
  conversations: Conversations<GeminiState>,
): ExtraSource<GeminiState> {
  return {
    beforeFacts({ followed }) {
      followed.memory.hooked = true;
      return true;
    },
    // A transcript that was adopted or resumed need not be the one that is written now.
    afterFacts: ({ followed, payload }) => followed.followTranscript(payload.transcript_path),
    likelyRequest: ({ conversation }) => conversations.find(conversation)?.memory.likelyRequest,
  };
}
