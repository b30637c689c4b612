import { defineAgent } from "../define-agent.ts";
import { opencode } from "../opencode/agent.ts";
import { opencodePlugin } from "../opencode/plugin.ts";
import { opencodeProtocol } from "../opencode/protocol.ts";
import { subcommands } from "../subcommands.ts";

/** A fork of opencode, with the same plugins and events. */
export const kilo = defineAgent({
  name: "kilo",
  label: "Kilo",
  setup: {
    label: "Kilo Code",
    programs: ["kilo", "kilocode"],
    newestRun: "7.7.9",
    folder: ".config/kilo",
    override: { variable: "XDG_CONFIG_HOME", below: "kilo" },
    hooks: { shape: "plugin", file: "plugins/beckon.js", source: opencodePlugin },
  },
  program: {
    ...opencode.program,
    names: ["kilo", ".kilo", "kilocode"],
    server: /^(serve|acp|daemon|console|remote)( |$)/,
    utility:
      subcommands(`agent attach auth cloud completion config db debug export github help import
      mcp models plugin profile roll-call session stats uninstall upgrade worktree`),
  },
  resumeCommand: ["kilo", "--session"],
  blindSpots: [
    "/new shows only at the next prompt",
    "Of several terminals attached in one folder, only one started with --session is told apart",
  ],
  ...opencodeProtocol,
});
