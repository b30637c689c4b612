import type { AgentSetup } from "../agent-setup.ts";

export const cursorSetup: AgentSetup = {
  agent: "cursor",
  label: "Cursor",
  programs: ["cursor-agent"],
  folder: ".cursor",
  override: { variable: "CURSOR_CONFIG_DIR" },
  hooks: {
    shape: "flat",
    file: "hooks.json",
    events: [
      "sessionStart",
      "sessionEnd",
      "beforeSubmitPrompt",
      "postToolUse",
      "afterAgentResponse",
      "stop",
    ],
    timeout: 5,
  },
};
