import type { Fact } from "../../sessions/signal.ts";
import type { HookCall } from "../agent.ts";
import type { ReadHook } from "../define-agent.ts";
import { EVENTS } from "../dialect.ts";
import { causeOfStatus } from "../facts.ts";
import { asText } from "../fields.ts";
import { inDialect } from "../read-hook.ts";
import type { KimiState } from "./transcript.ts";

export const hooks = inDialect<KimiState>({
  events: {
    ...EVENTS,
    PermissionResult: ({ tool_use_id: id, agent_id }) => [
      id ? { kind: "answered", id } : { kind: "answered", actor: agent_id ?? null },
    ],
  },
  fields: (raw) => ({
    agent_id: raw.agent_id === "main" ? undefined : raw.agent_id,
    // A request has an id of its own, by which the transcript knows it too.
    tool_use_id: raw.id ?? raw.tool_call_id,
  }),
  facts: factsOf,
});

function factsOf(hook: ReadHook<KimiState>, { payload: raw }: HookCall): Fact[] {
  const { memory } = hook.followed;
  // No field tells the end of a subagent's turn from that of its parent's (2.1.0).
  const mayBeSubagents =
    memory.startedSubagents > 0 ||
    memory.subagents.size > 0 ||
    memory.calls.some(({ tool }) => tool === "Agent");
  switch (hook.event) {
    case "SubagentStart":
      memory.startedSubagents++;
      return [];
    case "SubagentStop":
      memory.startedSubagents = Math.max(0, memory.startedSubagents - 1);
      return [];
    case "Stop":
      return mayBeSubagents ? [] : hook.facts();
    case "StopFailure": {
      const cause = causeOfStatus(Number.parseInt(asText(raw.error_message), 10));
      return mayBeSubagents ? [] : [{ kind: "ended", outcome: "errored", cause }];
    }
    case "UserPromptSubmit":
    case "Interrupt":
      // A subagent that fails or is stopped has no SubagentStop, and its call no end.
      if (raw.is_steer !== true) Object.assign(memory, { startedSubagents: 0, calls: [] });
      return hook.facts();
    case "PermissionRequest":
      return hook.facts().map((fact) => (fact.kind === "asked" ? { ...fact, paired: true } : fact));
    default:
      return hook.facts();
  }
}
