import type { Fact } from "../../sessions/signal.ts";
import type { AdapterContext } from "../agent.ts";
import type { ExtraSource, ReadHook } from "../define-agent.ts";
import { EVENTS, type Handler } from "../dialect.ts";
import { word } from "../fields.ts";
import { inDialect, subjectOf } from "../read-hook.ts";
import type { CopilotState } from "./transcript.ts";

const { SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse, Notification } =
  EVENTS;

const agentStop: Handler = ({ agent_id }) => (agent_id ? [] : [{ kind: "ended", outcome: "done" }]);

export const hooks = inDialect<CopilotState>({
  facts: factsOf,
  several: true,
  fields: (raw) => ({
    session_id: sessionOf(raw),
    agent_id: raw.agentId ?? raw.agent_id,
    tool_name: raw.toolName ?? raw.tool_name,
    tool_input: raw.toolArgs ?? raw.tool_input,
  }),
  events: {
    sessionStart: EVENTS.SessionStart,
    // /clear gives the same reason as /exit.
    sessionEnd: ({ reason }) => [{ kind: "closed", leaving: reason !== "user_exit" }],
    userPromptSubmitted: EVENTS.UserPromptSubmit,
    preToolUse: EVENTS.PreToolUse,
    // The notice of a subagent's request names no subagent, so any tool's end may answer it.
    postToolUse: (payload, memory) => [
      ...EVENTS.PostToolUse(payload, memory),
      { kind: "answered", id: "notice" },
    ],
    postToolUseFailure: EVENTS.PostToolUseFailure,
    notification: EVENTS.Notification,
    agentStop,
    // Under these names it runs a project's Claude Code hooks. PermissionRequest is left out,
    // since it also fires when nobody is asked.
    ...{
      SessionStart,
      SessionEnd,
      UserPromptSubmit,
      PreToolUse,
      PostToolUse,
      Notification,
      Stop: agentStop,
    },
  },
});

/** A subagent's hooks carry its own id as the session's. */
function sessionOf(raw: Record<string, unknown>): unknown {
  const isSubagent = raw.sessionId === raw.agentId && raw.parentAgentId;
  return isSubagent ? raw.parentAgentId : raw.sessionId || raw.session_id;
}

/** The parent of a nested subagent is a subagent too, and no session. */
export function withoutNestedSubagents(context: AdapterContext): ExtraSource<CopilotState> {
  return {
    route(call) {
      const { payload: raw } = call;
      if (!word.parse(raw.agentId ?? raw.agent_id)) return call;
      const subject = subjectOf(call, context, word.parse(sessionOf(raw)), false);
      const known = context.rowOf(subject)?.conversations ?? [];
      return known.some(({ id }) => id === subject.conversation) ? call : undefined;
    },
  };
}

function factsOf({ followed, event, facts }: ReadHook<CopilotState>): Fact[] {
  // In autopilot it stops and prompts itself again, many times in one turn.
  if (followed.memory.autopilot && /^(agent)?Stop$/.test(event)) return [];
  return followed.hasTranscript ? facts().flatMap(besideTranscript) : facts();
}

/** Hooks name no call. The transcript does, so beside it they only bring the news sooner. */
function besideTranscript(fact: Fact): Fact[] {
  if (fact.kind === "tool-started") return fact.actor ? [] : [{ kind: "worked" }];
  if (fact.kind === "asked")
    return [{ kind: "asked", id: "notice", reason: fact.reason, echo: true }];
  return [fact];
}
