import type { AgentSetup } from "../agent-setup.ts";

export const droidSetup: AgentSetup = {
  agent: "droid",
  label: "Droid",
  programs: ["droid"],
  folder: ".factory",
  hooks: {
    shape: "grouped",
    file: "settings.json",
    events: [
      "SessionStart",
      "SessionEnd",
      "UserPromptSubmit",
      "PreToolUse",
      "PostToolUse",
      "Notification",
      "Stop",
    ],
    replaceable: { events: ["PreToolUse", "PostToolUse"], since: "0.215.0" },
    timeout: 5,
    windowsShell: "cmd",
    overriddenBy: "hooks.json",
    offSwitches: [
      { setting: "hooksDisabled", off: true },
      { setting: "hooks.hooksDisabled", off: true },
    ],
  },
};
