import type { AgentSetup } from "../agent-setup.ts";

export const kimiSetup: AgentSetup = {
  agent: "kimi",
  label: "Kimi Code",
  programs: ["kimi"],
  folder: ".kimi-code",
  override: { variable: "KIMI_CODE_HOME" },
  hooks: {
    shape: "toml",
    file: "config.toml",
    events: [
      "SessionStart",
      "SessionEnd",
      "UserPromptSubmit",
      "PermissionRequest",
      "PermissionResult",
      "PreToolUse",
      "PostToolUse",
      "PostToolUseFailure",
      "Stop",
      "StopFailure",
      "Interrupt",
      "SubagentStart",
      "SubagentStop",
    ],
    replaceable: { events: ["PreToolUse", "PostToolUse", "PostToolUseFailure"], since: "2.1.0" },
    timeout: 5,
    windowsShell: "cmd",
  },
};
