import type { Session } from "./session.ts";
import { placeWords, plain, spanWords, stateWords } from "./words.ts";

const MINUTE = 60_000;
const CROWDED_PERCENT = 80;

/** "214 shop (main)", each foreign part cut so that a long one hides no other. */
export function nameOf(session: Session): string {
  const { name, host, branch } = session;
  return placeWords({
    ...session,
    name: plain(name, 28),
    host: host && plain(host, 20),
    branch: branch && plain(branch, 20),
  });
}

/** "214 shop (main) · AGENT · needs permission" */
export function summaryOf(session: Session): string {
  return dotted(nameOf(session), plain(session.agentLabel, 20), plain(stateWords(session), 32));
}

/** The summary, how long it has been so, why, and whatever is unusual about the session. */
export function rowOf(session: Session, now: number): string {
  const waited = now - Date.parse(session.since);
  const context = session.contextPercent ?? 0;
  return dotted(
    summaryOf(session),
    // Seconds would be stale before anyone read them.
    waited < MINUTE ? "now" : spanWords(waited),
    plain(session.caption ?? session.title ?? "", 36),
    session.snoozedUntil && `snoozed, ${timeLeft(session.snoozedUntil, now)}`,
    session.muted && "muted",
    session.pinned && "pinned",
    context >= CROWDED_PERCENT && `${Math.round(context)}% context`,
    session.collisions.length > 0 && "⚡",
  );
}

/** What does not fit in the row, a line each. */
export function detailsOf({
  title,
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
  return [title ?? "", lastReply ?? "", figures, collision]
    .map((line) => plain(line, 64))
    .filter(Boolean);
}

export function timeLeft(until: string, now: number): string {
  return `${spanWords(Math.max(1, Math.ceil((Date.parse(until) - now) / MINUTE)) * MINUTE)} left`;
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(2)}`;
}

export function dotted(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join(" · ");
}
