import type { AgentSetup } from "../agent-setup.ts";
import { piPlugin } from "./plugin.ts";

export const piSetup: AgentSetup = {
  agent: "pi",
  label: "pi",
  programs: ["pi"],
  folder: ".pi/agent",
  override: { variable: "PI_CODING_AGENT_DIR" },
  hooks: { shape: "plugin", file: "extensions/beckon.js", source: piPlugin },
  notes: { install: "Type /reload in any running pi." },
};
