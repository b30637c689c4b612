import type { AgentSetup } from "../agent-setup.ts";

export const fxSetup: AgentSetup = {
  agent: "fx",
  label: "fx",
  programs: ["fx"],
  folder: ".fx",
  hooks: null,
  notes: { install: "fx has nothing to install: start it with `beckon run -- fx`." },
};
