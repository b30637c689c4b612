import { join } from "node:path";
import type { Fact } from "../../sessions/signal.ts";
import type { AdapterContext, HookCall } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import type { ExtraSource, ReadHook } from "../define-agent.ts";
import { EVENTS, reasonOfTool } from "../dialect.ts";
import { inDialect } from "../read-hook.ts";
import type { GrokState } from "./transcript.ts";

/** A Stop just after a subagent's start does not list it yet (1.0.41). */
const LISTED_AFTER_MS = 1000;

export const hooks = inDialect<GrokState>({
  // After /new the old session runs on in the same process.
  several: true,
  events: { ...EVENTS, StopCancelled: EVENTS.Interrupt },
  fields: (raw, env) => ({
    session_id: raw.sessionId ?? env.GROK_SESSION_ID ?? raw.session_id,
    turn_id: raw.promptId,
    agent_id: raw.subagentId,
    tool_name: raw.toolName ?? raw.tool_name,
    tool_input: raw.toolInput ?? raw.tool_input,
    tool_use_id: raw.toolUseId ?? raw.tool_use_id,
    notification_type: raw.notificationType ?? raw.notification_type,
    last_assistant_message: raw.lastAssistantMessage,
    background_tasks: raw.backgroundTasks,
  }),
  facts: factsOf,
});

/** A subagent's hooks bear a session id of its own, which must not become a row. */
export function subagentsHooks(
  _context: AdapterContext,
  conversations: Conversations<GrokState>,
): ExtraSource<GrokState> {
  function asParentsHook(call: HookCall): HookCall | undefined {
    const subagent = call.payload.sessionId;
    const parent = [...conversations.values()].find(({ evidence }) =>
      evidence?.tasks.some(({ id }) => id === subagent),
    );
    const event = call.event ?? call.payload.hook_event_name;
    const matters = event === "PreToolUse" || event === "PostToolUse" || event === "SubagentStop";
    if (!parent || !matters) return undefined;
    const sessionId = parent.subject.conversation;
    return { ...call, payload: { ...call.payload, sessionId, subagentId: subagent } };
  }

  return {
    route(call) {
      const { subagentType, sessionId, subagentId = sessionId } = call.payload;
      // The parent's SubagentStart has the type too, with an id that is not its session's.
      const isFromSubagent = subagentType && subagentId === sessionId;
      return isFromSubagent ? asParentsHook(call) : call;
    },
  };
}

function factsOf(hook: ReadHook<GrokState>): Fact[] {
  const { followed, payload } = hook;
  const { memory } = followed;
  memory.hooked = true;
  // The end of a cancelled turn can arrive after the next prompt.
  const isOfEarlierTurn = payload.turn_id && memory.turn && payload.turn_id !== memory.turn;
  switch (hook.event) {
    case "UserPromptSubmit": {
      memory.turn = payload.turn_id;
      const isWakeUp = payload.prompt?.startsWith("<system-reminder>");
      return [{ kind: isWakeUp ? "worked" : "prompted" }];
    }
    case "PreToolUse":
      return toolStarted(hook);
    case "PostToolUse":
      return [...hook.facts(), ...memory.tools.end(callIdOf(hook), false, payload.agent_id)];
    case "Notification":
      return payload.notification_type === "permission_prompt"
        ? permissionAsked(hook)
        : hook.facts();
    case "SubagentStart":
      followSubagent(hook);
      memory.newSubagent = { facts: hook.facts(), at: hook.stamp.at };
      return memory.newSubagent.facts;
    case "SubagentStop":
      memory.newSubagent = undefined;
      return hook.facts();
    case "Stop": {
      // It fires again as the process shuts down.
      const endsTurn = payload.reason === undefined || payload.reason === "end_turn";
      if (!endsTurn || isOfEarlierTurn) return [];
      const { facts = [], at = 0 } = memory.newSubagent ?? {};
      return hook.stamp.at - at < LISTED_AFTER_MS ? [...hook.facts(), ...facts] : hook.facts();
    }
    case "StopCancelled":
    case "StopFailure":
      return isOfEarlierTurn ? [] : hook.facts();
    default:
      return hook.facts();
  }
}

function callIdOf({ payload }: ReadHook<GrokState>): string {
  return payload.tool_use_id ?? `${payload.agent_id ?? ""}:${payload.tool_name ?? ""}`;
}

function toolStarted(hook: ReadHook<GrokState>): Fact[] {
  const { tool_name: tool, tool_input: input, agent_id: actor, cwd } = hook.payload;
  const { tools } = hook.followed.memory;
  const id = callIdOf(hook);
  const started = tools.start({ id, tool, input, cwd, actor });
  const reason = reasonOfTool(tool);
  const paired = hook.followed.hasTranscript;
  return reason ? [...started, ...tools.ask(id, { id, reason, actor, paired })] : started;
}

/**
 * The transcript has a request for every tool, also where nobody is asked. The notice shows that a
 * dialog is open, but names neither the tool nor the subagent.
 */
function permissionAsked({ followed: { memory } }: ReadHook<GrokState>): Fact[] {
  const { tools } = memory;
  const open = memory.permissions.at(-1);
  const call = tools.latest(
    ({ tool, actor }) => !open || (tool === open.tool && actor === open.actor),
  );
  const ask = open
    ? { id: open.id, actor: open.actor, paired: true }
    : { id: "notice", echo: true };
  return tools.ask(call?.id, { ...ask, reason: "permission" });
}

/** A subagent's folder lies beside its parent's. */
function followSubagent({ followed, payload }: ReadHook<GrokState>): void {
  const { agent_id: id } = payload;
  const parents = followed.transcriptPath;
  if (id && parents) followed.followTranscript(join(parents, "../..", id, "events.jsonl"), id);
}
