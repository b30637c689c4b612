import type { AgentSetup } from "../agent-setup.ts";
import { opencodePlugin } from "./plugin.ts";

export const opencodeSetup: AgentSetup = {
  agent: "opencode",
  label: "opencode",
  programs: ["opencode"],
  folder: ".config/opencode",
  // OPENCODE_CONFIG_DIR only adds a folder: a second plugin there would report everything twice.
  override: { variable: "XDG_CONFIG_HOME", below: "opencode" },
  hooks: { shape: "plugin", file: "plugins/beckon.js", source: opencodePlugin },
  notes: {
    warning: "With a plugin, opencode first downloads @opencode-ai/plugin at its next start.",
  },
};
