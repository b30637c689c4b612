import { dotted, formatCost, timeLeft } from "../sessions/labels.ts";
import type { Session, Snapshot } from "../sessions/session.ts";
import {
  formatActivity,
  formatHeader,
  formatLimit,
  formatPlace,
  formatReset,
  formatSpan,
  formatState,
} from "../sessions/words.ts";
import { fitted, table } from "./table.ts";

const NO_SESSIONS =
  "No sessions yet. `beckon doctor` checks the set-up, and `beckon demo` shows some.";

/** One long branch would push the state of every row off the screen. */
const MAX_LETTERS = { name: 40, other: 24 };

export function list(snapshot: Snapshot, now: number = Date.now()): string {
  const { sessions, costUsd, limits, paused, pausedUntil } = snapshot;
  const pauseLength = pausedUntil ? ` for ${formatSpan(Date.parse(pausedUntil) - now)}` : "";
  const heading = dotted(
    formatHeader(snapshot),
    formatCost(costUsd)?.concat(" in all") ?? null,
    paused && `notifications paused${pauseLength}`,
  );
  if (sessions.length === 0) return `${heading}\n${NO_SESSIONS}`;
  const rows = sessions.map((session) => [
    `${markOf(session)} ${formatPlace(session, MAX_LETTERS)}`,
    session.agentLabel,
    formatState(session),
    formatSpan(now - Date.parse(session.since)),
    dotted(...notesOf(session, now)),
  ]);
  const quotas = limits.map((limit) => formatLimit(limit, now));
  return [heading, fitted(table(rows)), ...quotas].join("\n");
}

function markOf({ needsAttention, unread }: Session): string {
  if (needsAttention) return "●";
  return unread ? "✓" : " ";
}

function notesOf(session: Session, now: number): (string | false | null)[] {
  const { snoozedUntil, changes, contextPercent, costUsd, queued, collisions } = session;
  return [
    formatActivity(session),
    formatReset(session, now),
    snoozedUntil && `snoozed, ${timeLeft(snoozedUntil, now)}`,
    ...(["muted", "pinned", "inferred", "headless"] as const).map((flag) => session[flag] && flag),
    session.parent && "nested",
    changes ? `${changes} changed` : null,
    contextPercent !== null && `${contextPercent}% context`,
    formatCost(costUsd),
    queued ? `${queued} queued` : null,
    collisions.length > 0 && `⚡ ${collisions.join(", ")}`,
    session.title,
    session.requestText && `“${session.requestText}”`,
    session.lastReply && `“${session.lastReply}”`,
  ];
}
