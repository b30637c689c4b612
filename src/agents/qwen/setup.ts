import type { AgentSetup } from "../agent-setup.ts";

export const qwenSetup: AgentSetup = {
  agent: "qwen",
  label: "Qwen Code",
  programs: ["qwen"],
  folder: ".qwen",
  override: { variable: "QWEN_HOME" },
  hooks: {
    shape: "grouped",
    file: "settings.json",
    events: [
      "SessionStart",
      "SessionEnd",
      "UserPromptSubmit",
      "PermissionRequest",
      "PreToolUse",
      "PostToolUse",
      "PostToolBatch",
      "Notification",
      "Stop",
      "StopFailure",
      "SubagentStop",
    ],
    replaceable: { events: ["PostToolUse"], since: "0.24.4" },
    timeout: 5000,
    windowsShell: "cmd",
    offSwitches: [{ setting: "disableAllHooks", off: true }],
    reply: "{}",
  },
};
