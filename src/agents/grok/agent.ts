import type { Agent } from "../agent.ts";
import { EVENTS, type Events, type Handler } from "../dialect.ts";
import { hooksOnly } from "../read-hook.ts";
import { grokSetup } from "./setup.ts";

const events: Events = {
  ...EVENTS,
  // It also covers a refused permission.
  StopCancelled: EVENTS.Interrupt,
  Stop: (payload) =>
    payload.reason === undefined || payload.reason === "end_turn" ? EVENTS.Stop(payload) : [],
};

/** A subagent has a session of its own, which must not become a row. */
const mainOnly =
  (handler: Handler): Handler =>
  (payload, memory, raw) =>
    raw.subagentType ? [] : handler(payload, memory, raw);

export const grok: Agent = {
  name: "grok",
  label: "Grok",
  setup: grokSetup,
  program: { names: ["grok"], headless: /(^| )(-p|--prompt)([ =]|$)/ },
  blindSpots: [
    "An approved command looks blocked until it ends or you look at it",
    "A subagent's requests are not seen",
  ],
  variables: ["GROK_HOOK_EVENT", "GROK_SESSION_ID"],
  ranOthersHook: ({ payload, env }) => !!env.GROK_HOOK_EVENT || "hookEventName" in payload,
  adapt: hooksOnly({
    fields: (raw, env) => ({
      session_id: raw.sessionId ?? env.GROK_SESSION_ID ?? raw.session_id,
      turn_id: raw.promptId,
      tool_name: raw.toolName ?? raw.tool_name,
      tool_input: raw.toolInput ?? raw.tool_input,
      notification_type: raw.notificationType ?? raw.notification_type,
      background_tasks: raw.backgroundTasks,
    }),
    events: Object.fromEntries(
      Object.entries(events).map(([name, handler]) => [name, mainOnly(handler)]),
    ),
  }),
};
