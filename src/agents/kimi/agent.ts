import type { Agent } from "../agent.ts";
import { subcommands } from "../subcommands.ts";
import { adapt } from "./adapter.ts";
import { kimiSetup } from "./setup.ts";

export const kimi: Agent = {
  name: "kimi",
  label: "Kimi",
  setup: kimiSetup,
  program: {
    // It renames itself as it starts, and its arguments are lost (2.1.0).
    names: ["kimi", "kimi-code"],
    path: /@moonshot-ai\/kimi-code\/dist\/main\./,
    headless: /(^| )(-p|--print|--prompt)([ =]|$)/,
    utility: subcommands("doctor export fork login migrate provider session upgrade vis"),
  },
  resumeCommand: ["kimi", "--session"],
  blindSpots: ["It hides its arguments, so `kimi -p` is listed like a terminal's session"],
  adapt,
};
