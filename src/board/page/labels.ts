import { dotted, formatCost, timeLeft } from "../../sessions/labels.ts";
import { isAtWork } from "../../sessions/mood.ts";
import type { Session, Snapshot } from "../../sessions/session.ts";
import { formatLimit, formatReset, formatSpan, plain } from "../../sessions/words.ts";

export interface Badge {
  text: string;
  about: string;
  warning?: boolean;
}

const FULL_CONTEXT_PERCENT = 80;

export function badgesOf(session: Session, now: number): Badge[] {
  const { collisions, snoozedUntil, contextPercent, costUsd, changes, queued } = session;
  const reset = formatReset(session, now);
  const cost = formatCost(costUsd);
  const badges: (Badge | false)[] = [
    session.unread && { text: "unread", about: "You have not looked since it finished" },
    reset !== null && { text: reset, about: "When its rate limit ends" },
    collisions.length > 0 && {
      text: `⚡ ${collisions.join(", ")}`,
      about: `Edited the same file as ${collisions.join(", ")}`,
      warning: true,
    },
    snoozedUntil !== null && {
      text: `snoozed, ${timeLeft(snoozedUntil, now)}`,
      about: `Not counted until ${new Date(snoozedUntil).toLocaleString()}`,
    },
    contextPercent !== null && {
      text: `${Math.round(contextPercent)}% context`,
      about: "How full its context window is",
      warning: contextPercent >= FULL_CONTEXT_PERCENT,
    },
    cost !== null && { text: cost, about: "Its cost, as the agent reports it" },
    !!changes && { text: `${changes} changed`, about: "Uncommitted files" },
    !!queued && { text: `${queued} queued`, about: "Prompts that wait for this turn to end" },
    session.inferred && { text: "inferred", about: "The agent did not report this state itself" },
    session.hooksOnly && { text: "less sure", about: "Its host sends hooks and nothing else" },
    session.headless && { text: "headless", about: "Runs with no terminal" },
    session.parent !== null && { text: "nested", about: "Started by another agent" },
  ];
  return badges.filter((badge) => badge !== false);
}

/** The agent, its host and its branch: "AGENT · on devbox · main". */
export function formatWhere({ agentLabel, branch, host, where }: Session): string {
  return plain(dotted(agentLabel, host && `on ${host}`, branch, where && `in ${where}`), 160);
}

/** "9 sessions · 3 working · $4.20", and each agent's quota. */
export function formatSummary(snapshot: Snapshot, now: number): string {
  const { sessions, costUsd, limits, paused, pausedUntil } = snapshot;
  const live = sessions.filter(({ state }) => state !== "exited");
  const working = live.filter(isAtWork).length;
  return dotted(
    `${live.length || "No"} ${live.length === 1 ? "session" : "sessions"}`,
    working > 0 && `${working} working`,
    formatCost(costUsd),
    ...limits.map((limit) => formatLimit(limit, now)),
    paused && `notifications paused${pausedUntil ? `, ${timeLeft(pausedUntil, now)}` : ""}`,
  );
}

/**
 * Seconds run only for the first hour of a wait: a board full of ticking numbers would hide the
 * ones that matter.
 */
export function formatTimer({ since, needsAttention }: Session, now: number): string {
  const seconds = Math.floor((now - Date.parse(since)) / 1000);
  const ticking = needsAttention && seconds >= 60 && seconds < 3600;
  return formatSpan(seconds * 1000) + (ticking ? ` ${String(seconds % 60).padStart(2, "0")}s` : "");
}

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export const formatClock = (at: number): string => clock.format(at);
export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
