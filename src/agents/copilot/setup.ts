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
    replaceable: { events: ["preToolUse", "postToolUse"], since: "1.0.102" },
    timeout: 5,
    offSwitches: ["settings.json", "config.json"].map((file) => ({
      file,
      setting: "disableAllHooks",
      off: true,
    })),
    windowsShell: "powershell",
  },
  notes: { install: "Restart any running Copilot CLI." },
};
