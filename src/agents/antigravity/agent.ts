import { defineAgent } from "../define-agent.ts";
import { noCalls } from "../dialect.ts";
import { hooks, subagentsHooks } from "./hooks.ts";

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
    "Escape fires no hook, so it shows as done a minute later",
    "It shows as unknown until its first prompt",
  ],
  memory: noCalls,
  hooks,
  sources: [subagentsHooks],
});
