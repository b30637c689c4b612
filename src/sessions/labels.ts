import type { Session, StandingRule } from "./session.ts";
import {
  displayName,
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
/** The most characters in a line of the menu. */
export const MENU_WIDTH = 52;

/** "214 shop (main)", each foreign part cut so that a long one hides no other. */
export function nameOf(session: Session): string {
  return formatPlace(session, { name: 28, other: 20 });
}

/** What is so, in the most telling words: "allow cargo test?", "editing cart.ts", "finished". */
export function situationOf(session: Session): string {
  return formatActivity(session) ?? formatState(session);
}

/** "214 shop (main) · AGENT · allow cargo test?" */
export function summaryOf(session: Session): string {
  return dotted(nameOf(session), plain(session.agentLabel, 20), plain(situationOf(session), 32));
}

/** The summary, how long it has been so, its own words, and whatever is unusual about it. */
export function rowOf(session: Session, now: number): string {
  const ownWords = [session.title, formatOwnText(session)].map((text) => text && plain(text, 40));
  return dotted(summaryOf(session), timeOf(session, now), ...ownWords, ...notesOf(session));
}

/** "shop/cart · allow cargo test? · 4m". `among` are the sessions to tell it from. */
export function shortRowOf(session: Session, among: readonly Session[], now: number): string {
  const what = formatOwnText(session) ?? situationOf(session);
  const row = fitted([...whoOf(session, among), what], ([name, host, trait, words = ""]) =>
    dotted(formatWho(name, host, trait), words, timeOf(session, now)),
  );
  return notesOf(session).reduce(
    (line, note) => (dotted(line, note).length <= MENU_WIDTH ? dotted(line, note) : line),
    row,
  );
}

/** "Snooze shop/cart". */
export function actionOn(verb: string, session: Session, among: readonly Session[]): string {
  return fitted(whoOf(session, among), (who) => `${verb} ${formatWho(...who)}`);
}

/** The ways to tell two sessions of one name apart, the most telling first. */
const TRAITS: ((session: Session) => string | null)[] = [
  ({ title }) => title,
  ({ branch }) => branch,
  ({ agentLabel }) => agentLabel,
  ({ where }) => where,
  ({ number }) => String(number),
];

/** Its name, its host, and its title or else the first trait that no namesake shares. */
function whoOf(session: Session, among: readonly Session[]): string[] {
  const name = displayName(session);
  const namesakes = among.filter(
    (other) =>
      other.id !== session.id && other.host === session.host && displayName(other) === name,
  );
  const telling = TRAITS.find(
    (trait) => trait(session) && namesakes.every((other) => trait(other) !== trait(session)),
  );
  const trait = namesakes.length > 0 ? telling?.(session) : session.title;
  return [name, session.host ?? "", trait && trait !== name ? trait : ""];
}

function formatWho(...[name, host, trait]: (string | undefined)[]): string {
  return `${name}${host ? `@${host}` : ""}${trait ? ` (${trait})` : ""}`;
}

/** A line of the menu. The longest of its foreign parts gives way, so that none hides another. */
function fitted(parts: readonly string[], lineOf: (parts: string[]) => string): string {
  for (let most = MENU_WIDTH; ; most--) {
    const line = lineOf(parts.map((part) => plain(part, most)));
    if (line.length <= MENU_WIDTH || most === 1) return line;
  }
}

/** How long it has been so, or when that will end. */
function timeOf(session: Session, now: number): string {
  if (session.snoozedUntil) return `snoozed, ${timeLeft(session.snoozedUntil, now)}`;
  const waited = now - Date.parse(session.since);
  // Seconds would be stale before anyone read them.
  return formatReset(session, now) ?? (waited < MINUTE ? "now" : formatSpan(waited));
}

/** The time until the minutes in its row move on. */
export function untilTimeChanges({ snoozedUntil, resetsAt, since }: Session, now: number): number {
  const pastMinute = (now - Date.parse(snoozedUntil ?? resetsAt ?? since)) % MINUTE;
  return MINUTE - ((pastMinute + MINUTE) % MINUTE);
}

function notesOf({ collisions, muted, pinned, hooksOnly, contextPercent }: Session): string[] {
  const context = contextPercent ?? 0;
  return [
    collisions.length > 0 && "⚡",
    hooksOnly && "less sure",
    muted && "muted",
    pinned && "pinned",
    context >= CROWDED_PERCENT && `${Math.round(context)}% context`,
  ].filter((note) => typeof note === "string");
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
    formatCost(costUsd),
    !!changes && `${changes} changed ${changes === 1 ? "file" : "files"}`,
    !!queued && `${queued} queued`,
  );
  const collision =
    collisions.length > 0 ? `⚡ Edited the same file as ${collisions.join(", ")}` : "";
  return [title ?? "", requestText ?? "", lastReply ?? "", figures, collision]
    .map((line) => plain(line, MENU_WIDTH))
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

/** Null where the cost is not known, or is less than a cent. */
export function formatCost(usd: number | null): string | null {
  return usd !== null && usd >= 0.005 ? `$${usd.toFixed(2)}` : null;
}

export function dotted(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join(" · ");
}
