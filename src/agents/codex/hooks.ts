import type { Fact } from "../../sessions/signal.ts";
import { EVENTS } from "../dialect.ts";
import { type Dialect, type ReadHook, withoutState } from "../read-hook.ts";
import { commandEnded, type Memory } from "./rollout.ts";

export const dialect: Dialect = {
  several: true,
  events: {
    SessionStart: EVENTS.SessionStart,
    // It also comes when a thread is resumed or cleared, so it says nothing of the terminal.
    SessionEnd: () => [{ kind: "closed", leaving: false }],
    UserPromptSubmit: EVENTS.UserPromptSubmit,
    PreToolUse: EVENTS.PreToolUse,
    PermissionRequest: EVENTS.PermissionRequest,
    PostToolUse: EVENTS.PostToolUse,
    PreCompact: EVENTS.PreCompact,
    PostCompact: EVENTS.PostCompact,
    SubagentStart: EVENTS.SubagentStart,
    SubagentStop: EVENTS.SubagentStop,
    Stop: EVENTS.Stop,
    Interrupt: EVENTS.Interrupt,
  },
};

/** What a hook adds to what the feed and the rollout have already told. */
export function factsOfHook(hook: ReadHook<Memory>): Fact[] {
  const { followed, event, payload } = hook;
  const { inFeed, autoReview, ended } = followed.memory;
  const { tool_use_id: call = "", turn_id: turn = "" } = payload;
  if (inFeed && event.startsWith("Subagent")) return [];

  const isLate = ended.includes(turn) || (event === "PreToolUse" && ended.includes(call));
  const told = isLate ? withoutState(hook.facts()) : hook.facts();
  const facts = told.flatMap((fact): Fact[] => {
    switch (fact.kind) {
      case "opened":
        return [{ kind: "opened", again: fact.again && !followed.hasTranscript }];
      case "task":
        return isLate && fact.running ? [] : [fact];
      case "asked": {
        const nobodyIsAsked = autoReview && fact.reason === "permission";
        return inFeed || nobodyIsAsked ? [] : [fact];
      }
      default:
        return [fact];
    }
  });

  if (!call || payload.tool_name !== "Bash") return facts;
  if (event === "PostToolUse") return [...facts, commandEnded(call)];
  // A command that is left running fires no hook at its end. Only the rollout tells of that.
  const endWillShow = followed.hasTranscript && !payload.agent_id;
  if (event === "PreToolUse" && !isLate && endWillShow)
    facts.push({ kind: "task", task: { id: call, kind: "command" }, running: true });
  return facts;
}
