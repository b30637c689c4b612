import { defineAgent } from "../define-agent.ts";
import { subcommands } from "../subcommands.ts";
import { claudeApp } from "./desktop-app.ts";
import { hooks } from "./hooks.ts";
import { freshMemory } from "./memory.ts";
import { withSessionId } from "./session-id.ts";
import { claudeSetup } from "./setup.ts";
import { statusSource } from "./status-source.ts";
import { transcript } from "./transcript.ts";

const UTILITIES =
  "mcp daemon agents attach logs stop kill respawn rm doctor update install plugin plugins " +
  "config auth setup-token --chrome-native-host";

export const claude = defineAgent({
  name: "claude",
  label: "Claude",
  setup: claudeSetup,
  program: {
    names: ["claude"],
    // A daemon's workers rename themselves.
    path: /@anthropic-ai\/claude-code\/|\/claude\/versions\/[^/]+$|^claude bg-[\w-]+$/,
    namesake: /\/(WindowsApps\/Claude_[^/]*\/app|AnthropicClaude(\/app-[^/]*)?)\/claude\.exe$/i,
    headless: /(^| )(-p|--print)( |$)/,
    server: /^daemon run( |$)|(^| )--bg-pty-host( |$)/,
    // With --bg it only hands the prompt to the daemon.
    utility: new RegExp(`${subcommands(UTILITIES).source}|(^| )--(bg|background)( |$)`),
    listFlags: /^--(add-dir|mcp-config|((dis)?allowed-?)?tools)$/i,
    pidVariable: "CLAUDE_PID",
  },
  screen: { hasRuledInputBox: true },
  tellOfEachTurn: ["hook", "transcript", "status"],
  blindSpots: ["Live cost and quota need `beckon install claude --status-line`"],
  variables: ["CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_ENTRYPOINT"],
  sharesHooks: true,
  desktopApp: claudeApp,
  panelLink: (id) => `anthropic.claude-code/open?session=${id}`,
  // A script may be only a launcher, which need not pass a flag on.
  prepareRun: ({ args, scripted }) => (scripted ? { args } : withSessionId(args)),
  memory: freshMemory,
  hooks,
  transcript,
  // The status source decides which transcript is followed.
  transcriptOf: () => undefined,
  sources: [statusSource],
});
