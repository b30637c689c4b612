import type { Agent } from "../agent.ts";
import { adapt } from "./adapter.ts";
import { codexSetup } from "./setup.ts";

export const codex: Agent = {
  name: "codex",
  label: "Codex",
  setup: codexSetup,
  program: {
    names: ["codex"],
    headless: /^(exec|e|review)( |$)/,
    server: /(^| )(app-server|mcp-server)( |$)/,
    utility:
      /^(login|logout|mcp|sandbox|apply|completion|debug|features|agents|--codex-run-as\S*)( |$)/,
  },
  blindSpots: [
    "Without the shared server, an approved command looks blocked until it ends or you look at it",
    "Without the shared server, an MCP form is not seen",
  ],
  adapt,
};
