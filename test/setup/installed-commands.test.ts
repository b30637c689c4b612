// Codex trusts a hook by its text and its timeout, so a changed byte makes every user trust it again.
import { expect, it } from "vitest";
import { entriesIn, planInstall } from "../../src/setup/plan.ts";
import { TARGET, WITH_COMMANDS } from "./support.ts";

const SESSION = "SessionStart SessionEnd UserPromptSubmit";
/** For each agent's newest version: the events, the timeout, and what comes before the command. */
const RELEASED = {
  claude: [
    `${SESSION} PermissionRequest Stop StopFailure Interrupt Notification SubagentStop PreCompact
     PostCompact Elicitation ElicitationResult SubagentStart TeammateIdle`,
    5,
  ],
  codex: [`${SESSION} PermissionRequest SubagentStart SubagentStop Stop Interrupt`, 3],
  gemini: ["SessionStart SessionEnd BeforeAgent AfterAgent Notification", 5000],
  copilot: ["sessionStart sessionEnd userPromptSubmitted notification agentStop", 5],
  antigravity: ["PreInvocation PostToolUse Stop", 5, "echo '{}'; "],
  cursor: ["sessionStart sessionEnd beforeSubmitPrompt postToolUse afterAgentResponse stop", 5],
  grok: [
    `${SESSION} PreToolUse Notification Stop StopCancelled StopFailure SubagentStart SubagentStop`,
    5,
  ],
  droid: [`${SESSION} Notification Stop`, 5],
  qwen: [
    `${SESSION} PermissionRequest PreToolUse PostToolBatch Notification Stop StopFailure SubagentStop`,
    5000,
    "echo '{}'; ",
  ],
  kimi: [
    `${SESSION} PermissionRequest PermissionResult Stop StopFailure Interrupt SubagentStart SubagentStop`,
    5,
  ],
};

it.each(WITH_COMMANDS)("installs the released commands for $agent, to the byte", (setup) => {
  const [events, timeout, reply = ""] = RELEASED[setup.agent];
  const file = planInstall(setup, null, { ...TARGET, version: "999.0.0" });
  expect(entriesIn(setup, file, "linux").map(({ command }) => command)).toEqual(
    events
      .split(/\s+/)
      .map(
        (event) => `${reply}/bin/sh ${TARGET.hook} ${setup.agent} ${event} >/dev/null 2>&1 || true`,
      ),
  );
  expect(setup.hooks.timeout).toBe(timeout);
});
