import { defineAgent } from "../define-agent.ts";
import { asText } from "../fields.ts";
import { subcommands } from "../subcommands.ts";
import { ToolCalls } from "../tool-calls.ts";
import { hooks, withoutNestedSubagents } from "./hooks.ts";
import { openSessions, transcriptOf } from "./open-sessions.ts";
import { type CopilotState, transcript, untoldEnds } from "./transcript.ts";

export const copilot = defineAgent({
  name: "copilot",
  label: "Copilot",
  setup: {
    label: "Copilot CLI",
    newestRun: "1.0.102",
    folder: ".copilot",
    override: { variable: "COPILOT_HOME" },
    hooks: {
      shape: "per-shell",
      file: "hooks/beckon.json",
      owned: true,
      // Never permissionRequest: it is a deciding hook, and fires when nobody is asked.
      events: [
        "sessionStart",
        "sessionEnd",
        "userPromptSubmitted",
        "preToolUse",
        "postToolUse",
        "notification",
        "agentStop",
      ],
      replaceable: { events: ["preToolUse", "postToolUse"], since: "1.0.102" },
      timeout: 5,
      offSwitches: ["settings.json", "config.json"].map((file) => ({
        file,
        setting: "disableAllHooks",
        off: true,
      })),
      windowsShell: "powershell",
    },
    notes: { install: "Restart any running Copilot CLI." },
  },
  program: {
    names: ["copilot"],
    path: /@github\/copilot(-[\w-]+)?\/(npm-loader\.js|index\.js|copilot(\.exe)?)$/,
    headless: /(^| )(-p|--prompt)([ =]|$)/,
    utility: subcommands(`app completion config deploy env help instruction job login lsp mcp
      memories plugin sandbox sessions skill svc update version`),
    pidVariable: "COPILOT_LOADER_PID",
  },
  resumeCommand: ["copilot", "--resume"],
  tellOfEachTurn: ["hook", "transcript", "status"],
  blindSpots: ["On a host that sends hooks alone, interrupts and errors are not seen"],
  sentSharedHook: ({ payload, env }) =>
    (!!env.COPILOT_LOADER_PID && !env.CLAUDE_PID) ||
    /events\.jsonl$/.test(asText(payload.transcript_path)) ||
    "hookName" in payload,
  memory: (): CopilotState => ({ calls: [], tools: new ToolCalls() }),
  hooks,
  transcript,
  transcriptOf,
  sources: [withoutNestedSubagents, openSessions, untoldEnds],
});
