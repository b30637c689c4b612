import type { AgentSetup } from "../agent-setup.ts";

export const antigravitySetup: AgentSetup = {
  agent: "antigravity",
  label: "Antigravity",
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
};
