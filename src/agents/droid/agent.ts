import type { Fact } from "../../sessions/signal.ts";
import type { HookCall } from "../agent.ts";
import type { ReadHook } from "../define-agent.ts";
import { defineAgent } from "../define-agent.ts";
import { EVENTS } from "../dialect.ts";
import { asText } from "../fields.ts";
import { inDialect } from "../read-hook.ts";
import { subcommands } from "../subcommands.ts";
import { ToolCalls } from "../tool-calls.ts";
import { type DroidState, transcript } from "./transcript.ts";

export const droid = defineAgent({
  name: "droid",
  label: "Droid",
  setup: {
    newestRun: "0.215.0",
    folder: ".factory",
    hooks: {
      shape: "grouped",
      file: "settings.json",
      events: [
        "SessionStart",
        "SessionEnd",
        "UserPromptSubmit",
        "PreToolUse",
        "PostToolUse",
        "Notification",
        "Stop",
      ],
      replaceable: { events: ["PreToolUse", "PostToolUse"], since: "0.215.0" },
      timeout: 5,
      windowsShell: "cmd",
      overriddenBy: "hooks.json",
      offSwitches: [
        { setting: "hooksDisabled", off: true },
        { setting: "hooks.hooksDisabled", off: true },
      ],
    },
  },
  program: {
    names: ["droid"],
    headless: /^exec( |$)/,
    utility: subcommands("computer daemon doctor find help mcp plugin search update"),
  },
  screen: { dialogs: { "its sign-in": /^Please login with your/ } },
  resumeCommand: ["droid", "--resume"],
  tellOfEachTurn: ["hook", "transcript"],
  blindSpots: ["An approved command can look blocked until it ends"],
  memory: (): DroidState => ({ calls: [], tools: new ToolCalls() }),
  hooks: inDialect({ events: EVENTS, facts: factsOf }),
  transcript,
});

function factsOf(hook: ReadHook<DroidState>, { payload: raw }: HookCall): Fact[] {
  const { memory } = hook.followed;
  if (hook.event === "UserPromptSubmit") memory.promptsHaveHooks = true;
  // Stop also fires after a failed request. The line with the outcome follows within 2 s (0.215.0).
  if (hook.event === "Stop" && memory.showsError) return [];
  if (hook.event !== "Notification") return hook.facts();

  const type = hook.payload.notification_type;
  if (type === "idle_prompt") return [{ kind: "ended", outcome: "interrupted", ifOpen: true }];
  // Older versions give no type. There a notice is a request, unless it is the idle reminder.
  const isUntypedRequest = !type && !/waiting for (your )?input/i.test(asText(raw.message));
  const asksPermission = type === "permission_prompt" || isUntypedRequest;
  if (!asksPermission && type !== "elicitation_dialog") return [];
  const reason = asksPermission ? "permission" : "question";
  return memory.tools.ask(memory.tools.latest()?.id, { id: "notice", reason, echo: true });
}
