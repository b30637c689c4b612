import { defineAgent } from "../define-agent.ts";
import { subcommands } from "../subcommands.ts";
import { hooks, lateInterrupts, type QwenState } from "./hooks.ts";
import { transcript } from "./transcript.ts";

export const qwen = defineAgent({
  name: "qwen",
  label: "Qwen",
  setup: {
    label: "Qwen Code",
    newestRun: "0.24.4",
    folder: ".qwen",
    override: { variable: "QWEN_HOME" },
    transcripts: /\/projects\/[^/]+\/chats\/[^/]+\.jsonl$/,
    hooks: {
      shape: "grouped",
      file: "settings.json",
      events: [
        "SessionStart",
        "SessionEnd",
        "UserPromptSubmit",
        "PermissionRequest",
        "PreToolUse",
        "PostToolUse",
        "PostToolBatch",
        "Notification",
        "Stop",
        "StopFailure",
        "SubagentStop",
      ],
      replaceable: { events: ["PostToolUse"], since: "0.24.4" },
      timeout: 5000,
      windowsShell: "cmd",
      offSwitches: [{ setting: "disableAllHooks", off: true }],
      reply: "{}",
    },
  },
  program: {
    names: ["qwen"],
    path: /@qwen-code\/qwen-code\//,
    // A prompt with no flag is run once, too.
    headless: /(^| )(-p|--prompt)([ =]|$)|^…/,
    listFlags: /^(-e|--extensions|--include-directories|--allowed-[\w-]+)$/,
    utility: subcommands("auth board channel extensions hooks mcp sandbox serve sessions update"),
  },
  screen: { title: { waiting: /^✳/ } },
  resumeCommand: ["qwen", "--resume"],
  blindSpots: [],
  memory: (): QwenState => ({ calls: [] }),
  hooks,
  transcript,
  sources: [lateInterrupts],
});
