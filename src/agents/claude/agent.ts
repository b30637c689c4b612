import type { Agent } from "../agent.ts";
import { adapt } from "./adapter.ts";
import { withSessionId } from "./session-id.ts";
import { claudeSetup } from "./setup.ts";

export const claude: Agent = {
  name: "claude",
  label: "Claude",
  setup: claudeSetup,
  program: {
    names: ["claude"],
    path: /@anthropic-ai\/claude-code\/|\/claude\/versions\/[^/]+$/,
    headless: /(^| )(-p|--print)( |$)/,
    utility:
      /^(mcp|daemon|agents|attach|doctor|update|install|plugins?|config|auth|setup-token|--chrome-native-host)( |$)/,
    pidVariable: "CLAUDE_PID",
  },
  screen: { dialogs: { "a warning about its settings": /^Settings (Warning|Error)/ } },
  blindSpots: [
    "The trust dialog at start-up shows as unknown",
    "Live cost needs `beckon install claude --status-line`",
  ],
  variables: ["CLAUDE_CODE_SESSION_ATTENDED"],
  lendsHooks: true,
  // A script may be only a launcher, which need not pass a flag on.
  prepareRun: ({ args, scripted }) => (scripted ? { args } : withSessionId(args)),
  adapt,
};
