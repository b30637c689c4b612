// What Claude gives its status-line command.
import * as z from "zod/mini";
import type { Fact, Limit } from "../../sessions/signal.ts";
import { contextFill, cost, titled } from "../facts.ts";
import { group, number, text } from "../fields.ts";

const limitSchema = group({ used_percentage: number, resets_at: number });
const inputSchema = z.object({
  context_window: group({ used_percentage: number }),
  cost: group({ total_cost_usd: number }),
  session_name: text,
  /** Only subscribers have these. */
  rate_limits: group({ five_hour: limitSchema, seven_day: limitSchema }),
});

export function statusLineFacts(raw: Record<string, unknown>): Fact[] {
  const input = inputSchema.parse(raw);
  const { five_hour, seven_day } = input.rate_limits;
  const limits = [...limitOf(five_hour, 5 * 60), ...limitOf(seven_day, 7 * 24 * 60)];
  return [
    ...cost(input.cost.total_cost_usd),
    ...contextFill(input.context_window.used_percentage, 100),
    ...titled(input.session_name),
    ...(limits.length > 0 ? [{ kind: "details", details: { limits } } as const] : []),
  ];
}

function limitOf(
  { used_percentage: usedPercent, resets_at: seconds }: z.output<typeof limitSchema>,
  windowMinutes: number,
): Limit[] {
  if (usedPercent === undefined || usedPercent < 0) return [];
  return [{ usedPercent, windowMinutes, resetsAt: seconds ? seconds * 1000 : null }];
}
