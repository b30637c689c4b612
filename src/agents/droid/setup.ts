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
    timeout: 5,
  },
};
