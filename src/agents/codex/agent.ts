import { defineAgent } from "../define-agent.ts";
import { hooks } from "./hooks.ts";
import { freshMemory } from "./memory.ts";
import { rollout } from "./rollout.ts";
import { codexSetup } from "./setup.ts";
import { threads } from "./threads.ts";

export const codex = defineAgent({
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
  screen: {
    // The title also tells of a question beside which the work goes on (0.177.3).
    title: { waiting: /Action Required/, misleads: "at-any-time" },
  },
  tellOfEachTurn: ["hook", "transcript"],
  blindSpots: [
    "Without the shared server, an approved command can look blocked until it ends",
    "Without the shared server, an MCP form is not seen",
    "In an editor, a request for approval is seen only once you have trusted the hooks",
  ],
  desktopApp: {
    name: "the Codex app",
    app: /^(com\.openai\.codex|codex|chatgpt)$/i,
    link: (id) => `codex://threads/${id}`,
  },
  // This link is not public.
  panelLink: (id) => `openai.chatgpt/local/${id}`,
  memory: freshMemory,
  hooks,
  transcript: rollout,
  sources: [threads],
});
