import { type Row, shownOf } from "./row.ts";
import type { AgentLimit, Session } from "./session.ts";
import type { Limit } from "./signal.ts";

/** The row's limits whose windows are still running. */
export function limitsOf(row: Row, now: number): Limit[] {
  const limits = row.conversations.flatMap(({ details }) => details.limits ?? []);
  return limits.filter(({ resetsAt }) => resetsAt === null || resetsAt > now);
}

/** When a session that a limit has stopped can go on: as its error said, or as its limits do. */
export function resetOf(row: Row): number | null {
  const conversation = shownOf(row);
  const { state, reason, since } = row.shown;
  if (state !== "errored" || !conversation) return null;
  const stated = conversation.evidence.end?.resetsAt;
  if (stated !== undefined || reason !== "rate_limit") return stated ?? null;
  const usedUp = (conversation.details.limits ?? []).filter((limit) => limit.usedPercent >= 100);
  const last = Math.max(...usedUp.map(({ resetsAt }) => resetsAt ?? 0));
  return last > since ? last : null;
}

/** One figure for each agent and window. Its sessions share a quota, and some know it better. */
export function latestLimits(
  views: readonly { session: Session; limits: readonly Limit[] }[],
): AgentLimit[] {
  const latest = new Map<string, { session: Session; limit: Limit }>();
  for (const { session, limits } of views) {
    for (const limit of limits) {
      const key = `${session.agent} ${limit.windowMinutes}`;
      const known = latest.get(key)?.limit;
      if (!known || isLater(limit, known)) latest.set(key, { session, limit });
    }
  }
  return [...latest.values()]
    .map(({ session: { agent, agentLabel }, limit: { usedPercent, windowMinutes, resetsAt } }) => {
      const resets = resetsAt === null ? null : new Date(resetsAt).toISOString();
      return { agent, agentLabel, usedPercent, windowMinutes, resetsAt: resets };
    })
    .sort(
      (a, b) => a.agent.localeCompare(b.agent) || (a.windowMinutes ?? 0) - (b.windowMinutes ?? 0),
    );
}

/** Reports of one window can date its end a little differently. */
const SAME_WINDOW_MS = 60_000;

/** Within one window the used share only grows. */
function isLater(limit: Limit, known: Limit): boolean {
  const apartMs = (limit.resetsAt ?? 0) - (known.resetsAt ?? 0);
  return Math.abs(apartMs) > SAME_WINDOW_MS ? apartMs > 0 : limit.usedPercent > known.usedPercent;
}
