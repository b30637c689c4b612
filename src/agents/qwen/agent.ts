import type { Agent } from "../agent.ts";
import { subcommands } from "../subcommands.ts";
import { adapt } from "./adapter.ts";
import { qwenSetup } from "./setup.ts";

export const qwen: Agent = {
  name: "qwen",
  label: "Qwen",
  setup: qwenSetup,
  program: {
    names: ["qwen"],
    path: /@qwen-code\/qwen-code\//,
    // A prompt with no flag is run once, too.
    headless: /(^| )(-p|--prompt)([ =]|$)|^…/,
    utility: subcommands("auth board channel extensions hooks mcp sandbox serve sessions update"),
  },
  screen: { title: { waiting: /^✳/ } },
  resumeCommand: ["qwen", "--resume"],
  blindSpots: [],
  adapt,
};
