import type { Agent } from "../agent.ts";
import { EVENTS } from "../dialect.ts";
import { endedAs } from "../facts.ts";
import { asText, valueAt } from "../fields.ts";
import { hooksOnly } from "../read-hook.ts";
import { antigravitySetup } from "./setup.ts";

export const antigravity: Agent = {
  name: "antigravity",
  label: "Antigravity",
  setup: antigravitySetup,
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
  adapt: hooksOnly({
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
};
