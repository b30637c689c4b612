import type { Session, StandingRule } from "./session.ts";
import {
  formatActivity,
  formatPlace,
  formatReset,
  formatSpan,
  formatState,
  minutesUntil,
  plain,
} from "./words.ts";

const MINUTE = 60_000;
const CROWDED_PERCENT = 80;

/** "214 shop (main)", each foreign part cut so that a long one hides no other. */
export function nameOf(session: Session): string {
  return formatPlace(session, { name: 28, other: 20 });
}

/** "214 shop (main) · AGENT · needs permission" */
export function summaryOf(session: Session): string {
  return dotted(nameOf(session), plain(session.agentLabel, 20), plain(formatState(session), 32));
}

/** The summary, how long it has been so, why, and whatever is unusual about the session. */
export function rowOf(session: Session, now: number): string {
  const waited = now - Date.parse(session.since);
  const context = session.contextPercent ?? 0;
  return dotted(
    summaryOf(session),
    // Seconds would be stale before anyone read them.
    waited < MINUTE ? "now" : formatSpan(waited),
    plain(formatOwnText(session) ?? formatActivity(session) ?? session.title ?? "", 40),
    formatReset(session, now),
    session.snoozedUntil && `snoozed, ${timeLeft(session.snoozedUntil, now)}`,
    session.hooksOnly && "less sure",
    session.muted && "muted",
    session.pinned && "pinned",
    context >= CROWDED_PERCENT && `${Math.round(context)}% context`,
    session.collisions.length > 0 && "⚡",
  );
}

/** With `showText`: the request or the end of the reply that a session waits on. */
export function formatOwnText({
  needsAttention,
  unread,
  requestText,
  lastReply,
}: Session): string | null {
  return requestText ?? (needsAttention || unread ? lastReply : null);
}

/** What does not fit in the row, a line each. */
export function detailsOf({
  title,
  requestText,
  lastReply,
  contextPercent,
  costUsd,
  changes,
  queued,
  collisions,
}: Session): string[] {
  const figures = dotted(
    contextPercent !== null && `${Math.round(contextPercent)}% context`,
    costUsd !== null && dollars(costUsd),
    !!changes && `${changes} changed ${changes === 1 ? "file" : "files"}`,
    !!queued && `${queued} queued`,
  );
  const collision =
    collisions.length > 0 ? `⚡ Edited the same file as ${collisions.join(", ")}` : "";
  return [title ?? "", requestText ?? "", lastReply ?? "", figures, collision]
    .map((line) => plain(line, 64))
    .filter(Boolean);
}

export function timeLeft(until: string, now: number): string {
  return `${minutesUntil(until, now)} left`;
}

/** "Mute AGENT in ~/scratch on devbox". */
export function formatRule({ folder, agent, host, hide, mute }: StandingRule): string {
  const whom = [agent ?? "agents", folder && `in ${folder}`, host && `on ${host}`];
  const effect = (hide && "Hide") || (mute && "Mute") || "No effect on";
  return plain([effect, ...whom].filter(Boolean).join(" "), 120);
}

export function formatWarning(what: string): string {
  return plain(`⚠ ${what}`, 80);
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(2)}`;
}

export function dotted(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join(" · ");
}
