import type { AgentSetup } from "../agent-setup.ts";

export const geminiSetup: AgentSetup = {
  agent: "gemini",
  label: "Gemini CLI",
  programs: ["gemini"],
  folder: ".gemini",
  override: { variable: "GEMINI_CLI_HOME", below: ".gemini" },
  hooks: {
    shape: "grouped",
    file: "settings.json",
    events: [
      "SessionStart",
      "SessionEnd",
      "BeforeAgent",
      "AfterAgent",
      "BeforeTool",
      "AfterTool",
      "Notification",
    ],
    replaceable: { events: ["BeforeTool", "AfterTool"], since: "0.72.0" },
    name: "beckon",
    timeout: 5000,
    offSwitches: [
      { setting: "hooksConfig.enabled", off: false },
      { setting: "hooksConfig.disabled", off: "beckon" },
    ],
    windowsShell: "powershell",
  },
  notes: {
    install: "Restart any running Gemini CLI. It runs hooks only in folders that you trust.",
  },
};
