import type { AgentSetup } from "../agent-setup.ts";

export const grokSetup: AgentSetup = {
  agent: "grok",
  label: "Grok",
  programs: ["grok"],
  folder: ".grok",
  override: { variable: "GROK_HOME" },
  hooks: {
    shape: "grouped",
    file: "hooks/beckon.json",
    owned: true,
    events: [
      "SessionStart",
      "SessionEnd",
      "UserPromptSubmit",
      "PreToolUse",
      "PostToolUse",
      "Notification",
      "Stop",
      "StopCancelled",
      "StopFailure",
      "SubagentStart",
      "SubagentStop",
    ],
    replaceable: { events: ["PostToolUse"], since: "1.0.41" },
    timeout: 5,
  },
};
