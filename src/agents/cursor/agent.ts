import type { Agent } from "../agent.ts";
import { EVENTS, type Handler } from "../dialect.ts";
import { endedAs } from "../facts.ts";
import { valueAt } from "../fields.ts";
import { hooksOnly } from "../read-hook.ts";
import { cursorSetup } from "./setup.ts";

const { SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse } = EVENTS;

const stop: Handler = (_payload, _memory, { status }) => [endedAs(status)];

export const cursor: Agent = {
  name: "cursor",
  label: "Cursor",
  setup: cursorSetup,
  // It is also installed as plain `agent`, a name that only its path makes its own.
  program: {
    names: ["cursor-agent"],
    path: /\/cursor-agent\/versions\//,
    headless: /(^| )(-p|--print)( |$)/,
    utility: /^(worker-server|mcp|login|update)( |$)/,
  },
  blindSpots: ["It never reports that it is blocked"],
  lendsHooks: true,
  ranOthersHook: ({ payload }) => "conversation_id" in payload || "cursor_version" in payload,
  adapt: hooksOnly({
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
      stop,
      // Under these names it runs Claude Code's hooks.
      ...{ SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse, Stop: stop },
    },
  }),
};
