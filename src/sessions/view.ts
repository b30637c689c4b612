import { earliest } from "./advance.ts";
import { countsFrom, type Finish, finishOf, isSilent, isUnread, type Rules } from "./attention.ts";
import { mainRequest } from "./evidence.ts";
import { latestLimits, limitsOf, resetOf } from "./limits.ts";
import { hasHooksAlone } from "./mirrored.ts";
import { nameOf, placesOf, projectOf } from "./names.ts";
import { rankOf } from "./order.ts";
import { agentOf, isHeadless, isMidTurn, type Row, shownOf } from "./row.ts";
import type { Session, Snapshot } from "./session.ts";
import type { Limit } from "./signal.ts";
import { isHidden, isMuted } from "./standing.ts";
import type { Text } from "./text.ts";
import { formatRequest } from "./words.ts";

/** What the roster knows about a row and does not store with it. */
export interface Context {
  label: string;
  looking: boolean;
  elsewhere: boolean;
  parent: string | null;
  collisions: number[];
  text: Text;
}

/** A session, with what ordering and the notification policy need besides. */
export interface View {
  session: Session;
  since: number;
  rank: number;
  /** A rule keeps it out of every list. */
  hidden: boolean;
  /** Snoozed, muted, hidden, looked at, headless or nested: not to be announced. */
  quiet: boolean;
  /** It counts, or will when the user looks away. */
  waits: boolean;
  /** The user has seen it, and marked it as unread again. */
  keptUnread: boolean;
  /** The user is known to be at another pane or window. */
  elsewhere: boolean;
  finish: Finish | null;
  snoozeEndedAt: number | null;
  resetsAt: number | null;
  limits: Limit[];
  places: (string | null)[];
  /** When time alone next changes this view. */
  changesAt: number;
}

export function viewOf(row: Row, context: Context, rules: Rules, now: number): View {
  const { shown, marks } = row;
  const session = sessionOf(row, context, rules, now);
  const limits = limitsOf(row, now);
  const isPutAside = session.snoozedUntil !== null || session.muted;
  const from = countsFrom(row, rules);
  const deadlines = [from, ...limits.map(({ resetsAt }) => resetsAt)];
  return {
    session,
    since: shown.since,
    rank: rankOf(row, session),
    hidden: isHidden(row, rules.rules),
    quiet: isPutAside || context.looking || isSilent(row, rules),
    waits: from !== null && from <= now,
    keptUnread: marks.keptUnread ?? false,
    elsewhere: context.elsewhere,
    finish: finishOf(row, rules),
    snoozeEndedAt: marks.snoozeEndedAt ?? null,
    resetsAt: resetOf(row),
    limits,
    places: placesOf(row),
    changesAt: earliest(deadlines.map((time) => (time !== null && time > now ? time : undefined))),
  };
}

export function snapshotOf(
  views: readonly View[],
  pause: { pausedUntil: number | null } | null,
  hostsDown: string[],
): Snapshot {
  const sessions = views.map(({ session }) => session);
  const costs = sessions.flatMap(({ costUsd }) => costUsd ?? []);
  return {
    ...countsOf(views),
    limits: latestLimits(views),
    sessions,
    costUsd: costs.length > 0 ? rounded(costs.reduce((sum, cost) => sum + cost)) : null,
    paused: pause !== null,
    pausedUntil: isoOf(pause?.pausedUntil),
    hostsDown,
  };
}

/** The two numbers that the icon can bear. */
export function countsOf(views: readonly View[]): Pick<Snapshot, "attention" | "unread"> {
  return {
    attention: views.filter(({ session }) => session.needsAttention).length,
    unread: views.filter(({ session }) => session.unread).length,
  };
}

export function byRank(a: View, b: View): number {
  return a.rank - b.rank || a.since - b.since || a.session.number - b.session.number;
}

function sessionOf(row: Row, context: Context, rules: Rules, now: number): Session {
  const { shown, marks, surroundings } = row;
  const { text } = context;
  const { details = {}, evidence } = shownOf(row) ?? {};
  const from = countsFrom(row, rules);
  const unread = isUnread(row, rules);
  const needsAnswer = shown.state === "blocked" && shown.tracked && !shown.inferred;
  const requests = shown.state === "blocked" ? (evidence?.requests ?? []) : [];
  const request = mainRequest(requests);
  const caption = isMidTurn(shown.state)
    ? (request?.caption ?? evidence?.tools.at(-1)?.caption ?? null)
    : null;
  const asked = text.requests?.find(({ id }) => id === (request ?? requests[0])?.id);
  return {
    id: row.id,
    number: row.number,
    sessionId: shown.conversation,
    agent: agentOf(row),
    agentLabel: context.label,
    name: nameOf(row),
    project: projectOf(row),
    worktree: surroundings.worktree ?? null,
    where: null,
    cwd: surroundings.cwd ?? null,
    state: shown.state,
    reason: shown.reason,
    since: new Date(shown.since).toISOString(),
    resetsAt: isoOf(resetOf(row)),
    needsAttention: from !== null && from <= now && !context.looking,
    unread,
    seen: marks.seenAt !== undefined,
    dismissable: (from !== null || unread) && !needsAnswer,
    inferred: shown.inferred,
    headless: isHeadless(row),
    parent: context.parent,
    snoozedUntil: isoOf(marks.snoozedUntil),
    muted: isMuted(row, rules.rules),
    pinned: marks.pin !== undefined,
    host: row.host,
    hooksOnly: hasHooksAlone(row),
    pid: row.process?.pid ?? null,
    branch: surroundings.branch ?? null,
    caption,
    request: formatRequest({ ...shown, caption }),
    contextPercent: details.contextPercent ?? null,
    costUsd: details.costUsd === undefined ? null : rounded(details.costUsd),
    changes: surroundings.changes ?? null,
    queued: details.queued ?? null,
    collisions: context.collisions,
    title: text.title ?? null,
    requestText: asked?.text ?? null,
    lastReply: shown.state === "blocked" ? null : (text.reply?.text ?? null),
  };
}

function rounded(usd: number): number {
  return Number(usd.toFixed(6));
}

function isoOf(time: number | null | undefined): string | null {
  return time ? new Date(time).toISOString() : null;
}
