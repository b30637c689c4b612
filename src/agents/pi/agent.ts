import type { Agent } from "../agent.ts";
import { subcommands } from "../subcommands.ts";
import { piAdapter } from "./adapter.ts";
import { piSetup } from "./setup.ts";

export const pi: Agent = {
  name: "pi",
  label: "pi",
  setup: piSetup,
  program: {
    names: ["pi"],
    path: /(?<!@oh-my-pi)\/pi-coding-agent\//,
    headless: /(^| )(-p|--print)( |$)/,
    utility: subcommands("auth config install list mcp remove uninstall update"),
    plugin: true,
  },
  resumeCommand: ["pi", "--session"],
  blindSpots: ["Escape in the pause before a retry shows as an error"],
  adapt: piAdapter(),
};
