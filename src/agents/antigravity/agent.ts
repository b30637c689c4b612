import { defineAgent } from "../define-agent.ts";
import { EVENTS, noCalls } from "../dialect.ts";
import { endedAs } from "../facts.ts";
import { asText, valueAt } from "../fields.ts";
import { inDialect } from "../read-hook.ts";

export const antigravity = defineAgent({
  name: "antigravity",
  label: "Antigravity",
  setup: {
    programs: ["agy"],
    folder: ".gemini/config",
    hooks: {
      shape: "named",
      file: "hooks.json",
      // Never PreToolUse: it needs a verdict, and the neutral reply refuses the tool.
      events: ["PreInvocation", "PostToolUse", "Stop"],
      timeout: 5,
      windowsShell: "cmd",
      offSwitches: [{ setting: "beckon.enabled", off: false }],
      reply: "{}",
    },
  },
  program: {
    names: ["agy"],
    headless: /(^| )(-p|--print|--prompt)([ =]|$)/,
    utility: /(^| )--bg-updater( |$)/,
  },
  screen: {
    dialogs: { "its request for permission": /^Requesting permission for/ },
    cannotReportRequests: true,
  },
  blindSpots: [
    "It reports no request, so one counts only where its screen can be read",
    "It shows as unknown until its first prompt",
  ],
  memory: noCalls,
  hooks: inDialect({
    byArrival: true,
    fields: (raw) => ({
      session_id: raw.conversationId,
      cwd: valueAt(raw, "workspacePaths", 0),
      tool_name: valueAt(raw, "toolCall", "name"),
      tool_input: valueAt(raw, "toolCall", "args"),
    }),
    events: {
      PreInvocation: () => [{ kind: "prompted" }],
      PostToolUse: EVENTS.PostToolUse,
      Stop(_payload, _memory, { fullyIdle, error, terminationReason }) {
        if (fullyIdle === false) return [{ kind: "worked" }];
        return [endedAs(`${asText(terminationReason)} ${error ? "error" : ""}`)];
      },
    },
  }),
});
