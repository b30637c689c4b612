import { STALE_MS } from "./advance.ts";
import { countsFrom, type Finish, finishOf, isSilent, type Rules } from "./attention.ts";
import { mainRequest } from "./evidence.ts";
import { isMidTurn, type Row, shownOf } from "./row.ts";
import { isUnread, type Session, type Snapshot, STATES, type State } from "./session.ts";
import type { Surroundings } from "./signal.ts";
import { plain } from "./words.ts";

/** What the roster knows about a row and does not store with it. */
export interface Context {
  label: string;
  looking: boolean;
  parent: string | null;
  collisions: number[];
  text: { title?: string; lastReply?: string };
}

/** A session, with what ordering and the notification policy need besides. */
export interface View {
  session: Session;
  since: number;
  rank: number;
  /** Snoozed, muted, looked at, headless or nested: not to be announced. */
  quiet: boolean;
  finish: Finish | null;
  snoozeEndedAt: number | null;
  /** When time alone next changes this view. */
  changesAt: number | undefined;
}

const ENDED: readonly State[] = ["errored", "interrupted", "done"];

export function viewOf(row: Row, context: Context, rules: Rules, now: number): View {
  const { shown, marks, surroundings } = row;
  const conversation = shownOf(row);
  const details = conversation?.details ?? {};
  const from = countsFrom(row, rules);
  const needsAttention = from !== null && from <= now && !context.looking;
  const staleAt = ENDED.includes(shown.state) ? shown.since + STALE_MS : undefined;
  const snoozed = marks.snoozedUntil !== undefined;
  const isStale = staleAt !== undefined && staleAt <= now;
  const goesLast = snoozed || !!marks.muted || isStale;
  const session: Session = {
    id: row.id,
    number: row.number,
    sessionId: shown.conversation,
    agent: agentOf(row),
    agentLabel: context.label,
    name: marks.name ?? surroundings.name ?? projectOf(row),
    cwd: surroundings.cwd ?? null,
    state: shown.state,
    reason: shown.reason,
    since: new Date(shown.since).toISOString(),
    needsAttention,
    seen: marks.seenAt !== undefined,
    inferred: shown.inferred,
    headless: surroundings.headless ?? false,
    parent: context.parent,
    snoozedUntil:
      marks.snoozedUntil === undefined ? null : new Date(marks.snoozedUntil).toISOString(),
    muted: marks.muted ?? false,
    pinned: marks.pin !== undefined,
    host: row.host,
    pid: row.process?.pid ?? null,
    branch: surroundings.branch ?? null,
    caption: captionOf(row),
    contextPercent: details.contextPercent ?? null,
    costUsd: details.costUsd === undefined ? null : Number(details.costUsd.toFixed(6)),
    changes: surroundings.changes ?? null,
    queued: details.queued ?? null,
    collisions: context.collisions,
    title: context.text.title ?? null,
    lastReply: context.text.lastReply ?? null,
  };
  return {
    session,
    since: shown.since,
    rank:
      marks.pin === undefined
        ? STATES.indexOf(shown.state) + (goesLast ? STATES.length : 0)
        : marks.pin - Number.MAX_SAFE_INTEGER,
    quiet: snoozed || !!marks.muted || context.looking || isSilent(row),
    finish: finishOf(row),
    snoozeEndedAt: marks.snoozeEndedAt ?? null,
    changesAt: [from ?? undefined, staleAt].find((time) => time !== undefined && time > now),
  };
}

/** Whether a look at the pane would mark a finish as seen, or keep it from being announced. */
export function awaitsLook({ session, finish, quiet }: View): boolean {
  return isUnread(session) || (finish !== null && !session.seen && !quiet);
}

export function snapshotOf(
  views: readonly View[],
  pause: { pausedUntil: number | null } | null,
): Snapshot {
  const sessions = views.map(({ session }) => session);
  let attention = 0;
  let costUsd: number | null = null;
  for (const session of sessions) {
    if (session.needsAttention) attention++;
    if (session.costUsd !== null) costUsd = Number(((costUsd ?? 0) + session.costUsd).toFixed(6));
  }
  const pausedUntil = pause?.pausedUntil ? new Date(pause.pausedUntil).toISOString() : null;
  return { attention, sessions, costUsd, paused: pause !== null, pausedUntil };
}

/** Pinned rows in the user's order, then by state, the longest wait first. */
export function byRank(a: View, b: View): number {
  return a.rank - b.rank || a.since - b.since || a.session.number - b.session.number;
}

export function agentOf(row: Row): string {
  return row.surroundings.alias ?? row.agent;
}

const folderNames = new WeakMap<Surroundings, string>();

export function projectOf(row: Row): string {
  const folder = folderNames.getOrInsertComputed(row.surroundings, ({ cwd = "" }) =>
    plain(cwd.split(/[\\/]/).findLast(Boolean) ?? cwd),
  );
  return folder || row.surroundings.name || agentOf(row);
}

function captionOf(row: Row): string | null {
  const evidence = shownOf(row)?.evidence;
  if (!evidence || !isMidTurn(row.shown.state)) return null;
  const request = row.shown.state === "blocked" ? mainRequest(evidence.requests) : undefined;
  return request?.caption ?? evidence.tools.at(-1)?.caption ?? null;
}
