import type { Agent } from "../agent.ts";
import { subcommands } from "../subcommands.ts";
import { adapt } from "./adapter.ts";
import { grokSetup } from "./setup.ts";

export const grok: Agent = {
  name: "grok",
  label: "Grok",
  setup: grokSetup,
  program: {
    names: ["grok", "grok-native"],
    headless: /(^| )(-p|--single|--prompt(-json|-file)?)([ =]|$)/,
    utility: subcommands(`agent.leader clone completions cursor-worker doctor du disk-usage export
      help inspect leader login logout mcp memory models plugin sessions setup trace update usage
      version`),
  },
  screen: { title: { waiting: /^⚠ Action Required/ } },
  resumeCommand: ["grok", "--resume"],
  blindSpots: [],
  sentSharedHook: ({ payload, env }) => !!env.GROK_HOOK_EVENT || "hookEventName" in payload,
  adapt,
};
