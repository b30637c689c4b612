import { defineAgent } from "../define-agent.ts";
import { subcommands } from "../subcommands.ts";
import { opencodePlugin } from "./plugin.ts";
import { opencodeProtocol } from "./protocol.ts";

export const opencode = defineAgent({
  name: "opencode",
  label: "opencode",
  setup: {
    newestRun: "1.19.5",
    folder: ".config/opencode",
    // OPENCODE_CONFIG_DIR only adds a folder: a second plugin there would report everything twice.
    override: { variable: "XDG_CONFIG_HOME", below: "opencode" },
    hooks: { shape: "plugin", file: "plugins/beckon.js", source: opencodePlugin },
    notes: {
      warning: "With a plugin, opencode first downloads @opencode-ai/plugin at its next start.",
    },
  },
  program: {
    names: ["opencode", ".opencode"],
    headless: /^run( |$)/,
    server: /^(serve|web|acp)( |$)/,
    utility: subcommands(`agent attach auth completion db debug export github import mcp models
      plugin providers session stats uninstall upgrade x`),
    plugin: true,
  },
  screen: { home: { title: /^OpenCode$/, line: /^\s*┃\s+Ask anything/ } },
  resumeCommand: ["opencode", "--session"],
  blindSpots: [
    "Where its screen cannot be read, /new shows only at the next prompt",
    "Of several terminals attached in one folder, only one started with --session is told apart",
  ],
  ...opencodeProtocol,
});
