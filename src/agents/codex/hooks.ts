import type { Fact } from "../../sessions/signal.ts";
import type { ReadHook } from "../define-agent.ts";
import { EVENTS, permissionRequest } from "../dialect.ts";
import { asText, valueAt } from "../fields.ts";
import { inDialect, withoutState } from "../read-hook.ts";
import type { CodexState } from "./memory.ts";
import { commandEnded, requestIdOf } from "./tools.ts";

export const hooks = inDialect<CodexState>({
  facts: (hook, { server }) =>
    server ? [...factsOf(hook), { kind: "details", details: { server } }] : factsOf(hook),
  several: true,
  events: {
    SessionStart: EVENTS.SessionStart,
    // It also comes when a thread is resumed or cleared, so it says nothing of the terminal.
    SessionEnd: () => [{ kind: "closed", leaving: false }],
    UserPromptSubmit: EVENTS.UserPromptSubmit,
    PreToolUse: EVENTS.PreToolUse,
    PermissionRequest: permissionRequest(({ agent_id, tool_name = "", tool_input }) =>
      requestIdOf(tool_name, asText(valueAt(tool_input, "command")), agent_id),
    ),
    PostToolUse: EVENTS.PostToolUse,
    PreCompact: EVENTS.PreCompact,
    PostCompact: EVENTS.PostCompact,
    SubagentStart: EVENTS.SubagentStart,
    SubagentStop: EVENTS.SubagentStop,
    Stop: EVENTS.Stop,
    Interrupt: EVENTS.Interrupt,
  },
});

/** What a hook adds to what the feed and the rollout have already told. */
function factsOf(hook: ReadHook<CodexState>): Fact[] {
  const { followed, event, payload } = hook;
  const { memory } = followed;
  const { inFeed, autoReview, ended } = memory;
  const { tool_use_id: call = "", turn_id: turn = "" } = payload;
  if (inFeed && event.startsWith("Subagent")) return [];

  const isLate = ended.includes(turn) || (event === "PreToolUse" && ended.includes(call));
  const told = isLate ? withoutState(hook.facts()) : hook.facts();
  // Another hook may answer the request, so where there is a feed, that has to confirm it.
  const needsConfirming = inFeed && followed.evidence?.reading?.is !== "waiting";
  if (event === "PermissionRequest" && needsConfirming && !autoReview)
    memory.unconfirmedRequest = told;
  const facts = told.flatMap((fact): Fact[] => {
    switch (fact.kind) {
      case "opened":
        return [{ kind: "opened", again: fact.again && !followed.hasTranscript }];
      case "task":
        return isLate && fact.running ? [] : [fact];
      case "asked": {
        const nobodyIsAsked = autoReview && fact.reason === "permission";
        return needsConfirming || nobodyIsAsked ? [] : [fact];
      }
      default:
        return [fact];
    }
  });

  // Stop comes only after an answer, also an empty one.
  if (event === "Stop" && !isLate) memory.awaitsAnswer = false;
  if (!call || payload.tool_name !== "Bash") return facts;
  if (event === "PostToolUse") return [...facts, commandEnded(call)];
  // A command that is left running fires no hook at its end. Only the rollout tells of that.
  const endWillShow = followed.hasTranscript && !memory.isOldFormat && !payload.agent_id;
  if (event === "PreToolUse" && !isLate && endWillShow)
    facts.push({ kind: "task", task: { id: call, kind: "command" }, running: true });
  return facts;
}
