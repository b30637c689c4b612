import type { AgentSetup } from "../agent-setup.ts";
import { ampPlugin } from "./plugin.ts";

export const ampSetup: AgentSetup = {
  agent: "amp",
  label: "Amp",
  programs: ["amp"],
  folder: ".config/amp",
  hooks: { shape: "plugin", file: "plugins/beckon.ts", source: ampPlugin },
};
