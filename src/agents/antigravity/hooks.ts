import type { Fact } from "../../sessions/signal.ts";
import type { AdapterContext, HookCall } from "../agent.ts";
import type { ExtraSource, ReadHook } from "../define-agent.ts";
import { type Calls, EVENTS, subagentEnded } from "../dialect.ts";
import { endedAs } from "../facts.ts";
import { asText, valueAt } from "../fields.ts";
import { inDialect, remember } from "../read-hook.ts";
import { conversationsOf, isBusy, reopened } from "../unmarked-subagents.ts";

const MAX_SUBAGENTS = 200;

export const hooks = inDialect<Calls>({
  byArrival: true,
  fields: (raw) => ({
    session_id: raw.conversationId,
    cwd: valueAt(raw, "workspacePaths", 0),
    tool_name: valueAt(raw, "toolCall", "name"),
    tool_input: valueAt(raw, "toolCall", "args"),
  }),
  events: {
    PreInvocation: (payload) =>
      payload.agent_id ? EVENTS.SubagentStart(payload) : [{ kind: "prompted" }],
    PostToolUse: EVENTS.PostToolUse,
    Stop: ({ agent_id }, _memory, raw) => (agent_id ? subagentEnded(agent_id) : [endOf(raw)]),
  },
  facts(hook, { payload }) {
    if (hook.payload.agent_id) return hook.facts();
    if (hook.event === "Stop") return [...hook.facts(), ...tasksLeft(hook, payload.fullyIdle)];
    return [...(hook.event === "PreInvocation" ? reopened(hook) : []), ...hook.facts()];
  },
});

/** An id that first appears while another conversation of its process is busy is a subagent's. */
export function subagentsHooks(context: AdapterContext): ExtraSource<Calls> {
  const subagents: string[] = [];
  return {
    route(call) {
      const id = asText(call.payload.conversationId);
      const known = conversationsOf(context, call, id);
      if (!id || known.some((conversation) => conversation.id === id)) return call;
      const parent = known.find(isBusy);
      // A subagent's last hook can come after its parent's.
      if (!parent) return subagents.includes(id) ? undefined : call;
      remember(subagents, id, MAX_SUBAGENTS);
      return { ...call, payload: { ...call.payload, conversationId: parent.id, agent_id: id } };
    },
  };
}

function endOf({ terminationReason, error }: HookCall["payload"]): Fact {
  const reason = asText(terminationReason);
  const wasCutOff = /max_/i.test(reason);
  return endedAs(`${reason} ${error || wasCutOff ? "error" : ""}`);
}

/** Unless it is fully idle, something runs on after the turn: a subagent, or else a command. */
function tasksLeft({ followed }: ReadHook<Calls>, fullyIdle: unknown): Fact[] {
  if (fullyIdle !== false) return [{ kind: "tasks", tasks: [] }];
  const subagents = followed.evidence?.tasks.filter(({ kind }) => kind === "subagent") ?? [];
  return [
    {
      kind: "tasks",
      tasks: subagents.length > 0 ? subagents : [{ id: "command", kind: "command" }],
    },
  ];
}
