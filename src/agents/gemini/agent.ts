import type { Reason } from "../../sessions/session.ts";
import { adoptTranscripts } from "../adopt.ts";
import type { Adapter, AdapterContext, Agent } from "../agent.ts";
import { Conversations } from "../conversations.ts";
import { EVENTS } from "../dialect.ts";
import { asText, valueAt } from "../fields.ts";
import { type Dialect, readHook } from "../read-hook.ts";
import { geminiSetup } from "./setup.ts";
import { processesWithoutConversation, type TitledSession, titleWatch } from "./title.ts";
import { type Memory, places, transcript } from "./transcript.ts";

export const gemini: Agent = {
  name: "gemini",
  label: "Gemini",
  setup: geminiSetup,
  program: {
    names: ["gemini"],
    path: /@google\/gemini-cli\//,
    headless: /(^| )(-p|--prompt)([ =]|$)/,
    utility: /^(mcp|extensions?|skills?|hooks?)( |$)/,
  },
  blindSpots: [
    "No hook runs in an untrusted folder, so there only the terminal's title shows a request",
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
    Notification({ notification_type }, { calls }, raw) {
      if (notification_type !== "ToolPermission") return [];
      const reason = reasonOfDialog(asText(valueAt(raw, "details", "type")));
      const id = calls.at(-1)?.id;
      return [{ kind: "asked", id: id ?? "notice", reason, echo: id === undefined }];
    },
  },
};

function reasonOfDialog(type: string): Reason {
  if (type === "ask_user") return "question";
  return type.includes("plan") ? "plan" : "permission";
}

function adapt(context: AdapterContext): Adapter {
  const conversations = new Conversations<Memory>(
    context,
    () => ({ calls: [], hooked: false }),
    transcript,
  );
  const lifecycle = conversations.lifecycle();
  const readTitles = titleWatch(context);
  let unidentified: TitledSession[] = [];

  return {
    ...lifecycle,
    hook(call) {
      const hook = readHook(call, dialect, context, conversations);
      if (!hook) return undefined;
      const { followed, payload, stamp } = hook;
      followed.memory.hooked = true;
      followed.memory.possibleRequest = undefined;
      // The line that makes AfterAgent an error is written just before it.
      followed.catchUp();
      followed.emit(stamp, hook.facts());
      followed.followTranscript(payload.transcript_path);
      return followed.subject;
    },
    tick() {
      readTitles(conversations.values());
      readTitles(unidentified);
    },
    reconcile() {
      lifecycle.reconcile();
      adoptTranscripts(context, conversations, places);
      unidentified = processesWithoutConversation(context, unidentified);
    },
  };
}
