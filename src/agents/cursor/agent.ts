import type { AdapterContext } from "../agent.ts";
import type { ExtraSource } from "../define-agent.ts";
import { defineAgent } from "../define-agent.ts";
import type { Calls } from "../dialect.ts";
import { EVENTS, type Handler, noCalls } from "../dialect.ts";
import { endedAs, replied } from "../facts.ts";
import { asText, valueAt } from "../fields.ts";
import { inDialect } from "../read-hook.ts";
import { subcommands } from "../subcommands.ts";
import { conversationsOf, isBusy, reopened } from "../unmarked-subagents.ts";

const { SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse } = EVENTS;

const stop: Handler = (_payload, _memory, { status }) => [endedAs(status)];

const PROMPT = /^(beforeSubmitPrompt|UserPromptSubmit)$/;
const WITHIN_TURN = /ToolUse|ShellExecution|AgentResponse/;

export const cursor = defineAgent({
  name: "cursor",
  label: "Cursor",
  setup: {
    programs: ["cursor-agent"],
    // CURSOR_CONFIG_DIR moves its other settings, and not its hooks.
    folder: ".cursor",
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
      afterAgentResponse: ({ agent_id }, _memory, { text }) =>
        agent_id ? [] : replied(asText(text)),
      stop,
      // Under these names it runs Claude Code's hooks.
      ...{ SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse, Stop: stop },
    },
    facts: (hook) => [...(PROMPT.test(hook.event) ? reopened(hook) : []), ...hook.facts()],
  }),
  sources: [subagentsHooks],
});

/** A subagent sends no start, prompt or stop. Its other hooks are work in its process's turn. */
function subagentsHooks(context: AdapterContext): ExtraSource<Calls> {
  return {
    route(call) {
      const { event, payload } = call;
      const id = asText(payload.conversation_id ?? payload.session_id);
      if (!id || !WITHIN_TURN.test(`${event} ${asText(payload.hook_event_name)}`)) return call;
      const known = conversationsOf(context, call, id);
      if (known.some((conversation) => conversation.id === id)) return call;
      const parent = known.find(isBusy);
      return (
        parent && { ...call, payload: { ...payload, conversation_id: parent.id, agent_id: id } }
      );
    },
  };
}
