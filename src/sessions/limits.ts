import { type Row, shownOf } from "./row.ts";
import type { AgentLimit, Session } from "./session.ts";
import type { Limit } from "./signal.ts";

export interface ProfileLimit extends Limit {
  profile?: string | undefined;
}

/** The row's limits whose windows are still running. */
export function limitsOf(row: Row, now: number): ProfileLimit[] {
  const limits = row.conversations.flatMap(({ details: { limits = [], profile } }) =>
    limits.map((limit) => ({ ...limit, profile })),
  );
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

type Figure = ProfileLimit & Pick<Session, "agent" | "agentLabel" | "host">;

/**
 * One figure for each account and window. An account is a profile on a host: its sessions share a
 * quota, and some know it better.
 */
export function latestLimits(
  views: readonly { session: Session; limits: readonly ProfileLimit[] }[],
): AgentLimit[] {
  const latest = new Map<string, Figure>();
  for (const { session, limits } of views) {
    const { agent, agentLabel, host } = session;
    for (const limit of limits) {
      const key = JSON.stringify([agent, host, limit.profile, limit.windowMinutes]);
      const known = latest.get(key);
      if (!known || isLater(limit, known)) latest.set(key, { ...limit, agent, agentLabel, host });
    }
  }
  // One account can be signed in at several places.
  const figures = [...latest.values()].filter(
    (figure, index, all) => all.findIndex((other) => agree(figure, other)) === index,
  );
  return figures
    .map((figure) => {
      const { agent, agentLabel, usedPercent, windowMinutes } = figure;
      const resetsAt = figure.resetsAt === null ? null : new Date(figure.resetsAt).toISOString();
      const account = accountOf(figure, figures);
      return { agent, agentLabel, account, usedPercent, windowMinutes, resetsAt };
    })
    .sort(
      (a, b) =>
        a.agent.localeCompare(b.agent) ||
        (a.account ?? "").localeCompare(b.account ?? "") ||
        (a.windowMinutes ?? 0) - (b.windowMinutes ?? 0),
    );
}

function agree(one: Figure, other: Figure): boolean {
  const isSameQuota = one.agent === other.agent && one.windowMinutes === other.windowMinutes;
  return isSameQuota && !isLater(one, other) && !isLater(other, one);
}

/** What tells a figure from those of the agent's other accounts: "work", "devbox" or both. */
function accountOf({ agent, host, profile }: Figure, all: readonly Figure[]): string | null {
  const others = all.filter(
    (other) => other.agent === agent && (other.host !== host || other.profile !== profile),
  );
  if (others.length === 0) return null;
  const onSameHost = others.filter((other) => other.host === host);
  if (onSameHost.length === 0) return host ?? "this machine";
  const lastPart = (path = ""): string | undefined => path.split(/[\\/]/).at(-1);
  const isAmbiguous = onSameHost.some((other) => lastPart(other.profile) === lastPart(profile));
  return [isAmbiguous ? profile : lastPart(profile), host].filter(Boolean).join(" on ") || null;
}

/** Reports of one window can date its end a little differently. */
const SAME_WINDOW_MS = 60_000;

/** Within one window the used share only grows. */
function isLater(limit: Limit, known: Limit): boolean {
  const apartMs = (limit.resetsAt ?? 0) - (known.resetsAt ?? 0);
  return Math.abs(apartMs) > SAME_WINDOW_MS ? apartMs > 0 : limit.usedPercent > known.usedPercent;
}
