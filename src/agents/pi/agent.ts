import { defineAgent } from "../define-agent.ts";
import { subcommands } from "../subcommands.ts";
import { piPlugin } from "./plugin.ts";
import { piProtocol } from "./protocol.ts";

export const pi = defineAgent({
  name: "pi",
  label: "pi",
  setup: {
    newestRun: "1.10.0",
    folder: ".pi/agent",
    override: { variable: "PI_CODING_AGENT_DIR" },
    hooks: { shape: "plugin", file: "extensions/beckon.js", source: piPlugin },
    notes: { install: "Type /reload in any running pi." },
  },
  program: {
    names: ["pi"],
    path: /(?<!@oh-my-pi)\/pi-coding-agent\//,
    headless: /(^| )(-p|--print)( |$)/,
    utility: subcommands("auth config install list mcp remove uninstall update"),
    plugin: true,
  },
  resumeCommand: ["pi", "--session"],
  tellOfEachTurn: ["hook", "transcript"],
  blindSpots: [],
  ...piProtocol(),
});
