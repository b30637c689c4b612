import { defineAgent } from "../define-agent.ts";
import { subcommands } from "../subcommands.ts";
import { titlesIn } from "../title-file.ts";
import { ToolCalls } from "../tool-calls.ts";
import { activeSessions, eventsIn, titleFile } from "./files.ts";
import { hooks, subagentsHooks } from "./hooks.ts";
import { type GrokState, transcript } from "./transcript.ts";

export const grok = defineAgent({
  name: "grok",
  label: "Grok",
  setup: {
    newestRun: "1.0.41",
    folder: ".grok",
    override: { variable: "GROK_HOME" },
    hooks: {
      shape: "grouped",
      file: "hooks/beckon.json",
      owned: true,
      events: [
        "SessionStart",
        "SessionEnd",
        "UserPromptSubmit",
        "PreToolUse",
        "PostToolUse",
        "Notification",
        "Stop",
        "StopCancelled",
        "StopFailure",
        "SubagentStart",
        "SubagentStop",
      ],
      replaceable: { events: ["PostToolUse"], since: "1.0.41" },
      timeout: 5,
    },
  },
  program: {
    names: ["grok", "grok-native"],
    headless: /(^| )(-p|--single|--prompt(-json|-file)?)([ =]|$)/,
    utility: subcommands(`agent.leader clone completions cursor-worker doctor du disk-usage export
      help inspect leader login logout mcp memory models plugin sessions setup trace update usage
      version`),
  },
  screen: { title: { waiting: /^⚠ Action Required/ } },
  resumeCommand: ["grok", "--resume"],
  tellOfEachTurn: ["hook", "transcript"],
  blindSpots: [],
  // Only Grok spells the event's key in both ways.
  sentSharedHook: ({ payload, env }) =>
    !!env.GROK_HOOK_EVENT || ("hookEventName" in payload && "hook_event_name" in payload),
  memory: (): GrokState => ({ calls: [], tools: new ToolCalls(), permissions: [] }),
  hooks,
  transcript,
  transcriptOf: ({ followed: { cwd, subject } }, context) =>
    cwd && subject.conversation
      ? eventsIn(context.profiles(), cwd, subject.conversation)
      : undefined,
  sources: [subagentsHooks, activeSessions, titlesIn(titleFile)],
});
