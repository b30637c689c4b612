import { defineAgent } from "../define-agent.ts";
import { EVENTS, type Handler, noCalls } from "../dialect.ts";
import { endedAs, replied } from "../facts.ts";
import { asText, valueAt } from "../fields.ts";
import { inDialect } from "../read-hook.ts";
import { subcommands } from "../subcommands.ts";

const { SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse } = EVENTS;

const stop: Handler = (_payload, _memory, { status }) => [endedAs(status)];

export const cursor = defineAgent({
  name: "cursor",
  label: "Cursor",
  setup: {
    programs: ["cursor-agent"],
    folder: ".cursor",
    override: { variable: "CURSOR_CONFIG_DIR" },
    hooks: {
      shape: "flat",
      file: "hooks.json",
      events: [
        "sessionStart",
        "sessionEnd",
        "beforeSubmitPrompt",
        "postToolUse",
        "afterAgentResponse",
        "stop",
      ],
      timeout: 5,
    },
  },
  program: {
    names: ["cursor-agent"],
    path: /\/cursor-agent\/versions\//,
    headless: /(^| )(-p|--print)( |$)/,
    utility: subcommands("login logout mcp status update worker-server"),
  },
  screen: {
    // The title tells only with `display.showStatusIndicators`.
    title: { waiting: /Waiting for confirmation/ },
    dialogs: { "its request to run a command": /^Run this command\?/ },
    cannotReportRequests: true,
  },
  resumeCommand: ["cursor-agent", "--resume"],
  blindSpots: ["It reports no request, so one counts only where its screen can be read"],
  sharesHooks: true,
  sentSharedHook: ({ payload }) => "conversation_id" in payload || "cursor_version" in payload,
  memory: noCalls,
  hooks: inDialect({
    byArrival: true,
    fields: (raw) => ({
      session_id: raw.conversation_id ?? raw.session_id,
      cwd: valueAt(raw, "workspace_roots", 0) ?? raw.cwd,
    }),
    events: {
      sessionStart: EVENTS.SessionStart,
      sessionEnd: EVENTS.SessionEnd,
      beforeSubmitPrompt: EVENTS.UserPromptSubmit,
      preToolUse: EVENTS.PreToolUse,
      postToolUse: EVENTS.PostToolUse,
      postToolUseFailure: EVENTS.PostToolUseFailure,
      // It fires for every command, whether anybody is asked or not.
      beforeShellExecution: () => [{ kind: "worked" }],
      // It can follow `stop`, and is no sign of work.
      afterAgentResponse: (_payload, _memory, { text }) => replied(asText(text)),
      stop,
      // Under these names it runs Claude Code's hooks.
      ...{ SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse, Stop: stop },
    },
  }),
});
