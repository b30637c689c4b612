import { adoptedTranscripts } from "../adopt.ts";
import { defineAgent } from "../define-agent.ts";
import { subcommands } from "../subcommands.ts";
import { titlesIn } from "../title-file.ts";
import { ToolCalls } from "../tool-calls.ts";
import { places, titleFile, transcriptIn } from "./files.ts";
import { hooks } from "./hooks.ts";
import { launches } from "./launches.ts";
import { scripts } from "./scripts.ts";
import { type KimiState, transcript } from "./transcript.ts";

export const kimi = defineAgent({
  name: "kimi",
  label: "Kimi",
  setup: {
    label: "Kimi Code",
    newestRun: "2.1.0",
    folder: ".kimi-code",
    override: { variable: "KIMI_CODE_HOME" },
    hooks: {
      shape: "toml",
      file: "config.toml",
      events: [
        "SessionStart",
        "SessionEnd",
        "UserPromptSubmit",
        "PermissionRequest",
        "PermissionResult",
        "PreToolUse",
        "PostToolUse",
        "PostToolUseFailure",
        "Stop",
        "StopFailure",
        "Interrupt",
        "SubagentStart",
        "SubagentStop",
      ],
      replaceable: { events: ["PreToolUse", "PostToolUse", "PostToolUseFailure"], since: "2.1.0" },
      timeout: 5,
      windowsShell: "cmd",
    },
  },
  program: {
    // It renames itself as it starts, and its arguments are lost (2.1.0).
    names: ["kimi", "kimi-code"],
    path: /@moonshot-ai\/kimi-code\/dist\/main\./,
    headless: /(^| )(-p|--print|--prompt)([ =]|$)/,
    utility: subcommands("doctor export fork login migrate provider session upgrade vis"),
  },
  resumeCommand: ["kimi", "--session"],
  tellOfEachTurn: ["hook", "transcript"],
  blindSpots: ["`kimi -p` is known for a script only in a terminal, and not on Windows"],
  memory: (): KimiState => ({
    calls: [],
    tools: new ToolCalls(),
    subagents: new Set(),
    startedSubagents: 0,
  }),
  hooks,
  transcript,
  transcriptOf: ({ followed: { cwd, subject } }, context) =>
    cwd && subject.conversation
      ? transcriptIn(context.profiles(), cwd, subject.conversation)
      : undefined,
  sources: [adoptedTranscripts(places), launches, scripts, titlesIn(titleFile)],
});
