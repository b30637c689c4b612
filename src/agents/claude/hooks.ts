import * as z from "zod/mini";
import type { Fact } from "../../sessions/signal.ts";
import type { HookCall } from "../agent.ts";
import { EVENTS } from "../dialect.ts";
import { contextFill, cost, titled } from "../facts.ts";
import { maybe, number, text } from "../fields.ts";
import { type Dialect, type ReadHook, showsWork, withoutState } from "../read-hook.ts";
import type { Memory } from "./transcript.ts";

const usageSchema = z.object({
  context_window: maybe(z.object({ context_window_size: number, used_percentage: number })),
  cost: maybe(z.object({ total_cost_usd: number })),
  session_name: text,
});

export const dialect: Dialect = {
  fields: (raw) => ({ turn_id: raw.prompt_id }),
  events: {
    ...EVENTS,
    // Stop lists the subagents that still run, and the newest list beats a counter.
    SubagentStart: () => [],
    StatusLine(_payload, _memory, raw) {
      const usage = usageSchema.parse(raw);
      return [
        ...cost(usage.cost?.total_cost_usd),
        ...contextFill(usage.context_window?.used_percentage, 100),
        ...titled(usage.session_name),
      ];
    },
  },
};

/** What a hook adds to what the status file and the transcript have already told. */
export function factsOfHook(hook: ReadHook<Memory>, call: HookCall): Fact[] {
  const { followed, event, payload, stamp } = hook;
  const { memory } = followed;
  const hasStatus = !!followed.evidence?.reading;
  // The status file has opened the conversation, and with the right time.
  if (hasStatus && event === "SessionStart") return windowFacts(call, memory);

  // Hooks carry no time, so only the other two sources can tell a late hook from a new one.
  const isToldAlready = memory.endedTurns.includes(payload.turn_id ?? "") || /Compact$/.test(event);
  const isLate = hasStatus && !payload.agent_id && isToldAlready;
  const facts = isLate ? withoutState(hook.facts()) : hook.facts();

  if (event === "UserPromptSubmit")
    memory.unrecordedPrompt = !isLate && payload.turn_id !== memory.turn;
  if (payload.turn_id && !payload.agent_id && facts.some(showsWork))
    memory.lastWorkHook = { turn: payload.turn_id, at: stamp.at };
  if (!hasStatus && call.env.CLAUDE_CODE_SESSION_ATTENDED === "0")
    facts.push({ kind: "placed", surroundings: { headless: true } });
  return event === "StatusLine" ? facts : [...facts, ...windowFacts(call, memory)];
}

/** The transcript counts the tokens in use, and only hooks tell the size of the context window. */
function windowFacts({ payload }: HookCall, memory: Memory): Fact[] {
  if (!payload.context_window) return [];
  const size = usageSchema.parse(payload).context_window?.context_window_size;
  if (!size || size === memory.windowSize) return [];
  memory.windowSize = size;
  return contextFill(memory.tokens, size);
}
