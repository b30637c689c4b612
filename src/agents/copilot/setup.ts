import type { AgentSetup } from "../agent-setup.ts";

export const copilotSetup: AgentSetup = {
  agent: "copilot",
  label: "Copilot CLI",
  programs: ["copilot"],
  folder: ".copilot",
  override: { variable: "COPILOT_HOME" },
  hooks: {
    shape: "per-shell",
    file: "hooks/beckon.json",
    owned: true,
    // Never permissionRequest: it is a deciding hook, and fires when nobody is asked.
    events: [
      "sessionStart",
      "sessionEnd",
      "userPromptSubmitted",
      "preToolUse",
      "postToolUse",
      "notification",
      "agentStop",
    ],
    timeout: 5,
    windowsShell: "powershell",
  },
  notes: { install: "A running Copilot CLI picks the hooks up after /clear." },
};
