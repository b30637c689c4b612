// Gathers what is due into one notification, and tells when that is no longer true.
import { earliest } from "../sessions/advance.ts";
import type { State } from "../sessions/session.ts";
import type { View } from "../sessions/view.ts";
import {
  type Announcement,
  announcementOf,
  aroseAt,
  isSummary,
  othersWaiting,
  type Past,
  type Policy,
  stateOf,
  type Told,
  wantsUser,
} from "./policy.ts";

/** What is remembered about one destination. */
export interface Memory extends Past {
  /** The sessions that are due, and wait for others to join them. */
  gathering: { firstAt: number; lastAt: number; ids: string[] } | null;
  /** What the last notification says, until it is withdrawn. */
  onScreen: { id: string; state: State; at: number; isReset: boolean }[];
  /** The sessions whose announcement could not be delivered, and when to try again. */
  retry: { ids: string[]; at: number } | null;
}

export interface Decision {
  memory: Memory;
  /** What is to be sent now. Once it has been, `markTold` records that. */
  send: Announcement[];
  withdraw: boolean;
  askAgainAt: number;
}

const GATHER = { quietMs: 1500, mostMs: 5000 };

export function newMemory(startedAt: number, told: Told = {}): Memory {
  return { startedAt, told, gathering: null, onScreen: [], retry: null };
}

/** What to announce now, and when to ask again. What is `held` comes as one afterwards. */
export function decide(
  memory: Memory,
  views: readonly View[],
  policy: Policy,
  held: boolean,
  now: number,
): Decision {
  const outstanding = (held ? [] : views)
    .flatMap((view) => announcementOf(view, memory, policy, now) ?? [])
    .map((announcement) => afterRetryPause(announcement, memory));
  const due = outstanding.filter(({ dueAt }) => dueAt <= now);
  const upcoming = outstanding.map(({ dueAt }) => dueAt).filter((dueAt) => dueAt > now);
  const gathering = gather(memory.gathering, due, now);
  const sendAt = gathering ? endOf(gathering, policy.isRemote ? upcoming : []) : undefined;
  if (sendAt !== undefined && sendAt <= now) {
    const onScreen = onScreenFor(due, views, policy, now);
    const after = { ...memory, gathering: null, onScreen };
    return { memory: after, send: due, withdraw: false, askAgainAt: now };
  }
  const withdraw = memory.onScreen.length > 0 && stillTrue(memory, views).length === 0;
  return {
    memory: { ...memory, gathering, onScreen: withdraw ? [] : memory.onScreen },
    send: [],
    withdraw,
    askAgainAt: earliest([sendAt, ...upcoming]),
  };
}

/** The memory after `sent` went out at `at`. It forgets the sessions that have left the list. */
export function markTold(
  memory: Memory,
  sent: readonly Announcement[],
  views: readonly View[],
  at: number,
): Memory {
  const listed = new Set(views.map(({ session }) => session.id));
  const told = Object.fromEntries(Object.entries(memory.told).filter(([id]) => listed.has(id)));
  for (const { view, state } of sent)
    told[view.session.id] = { ...told[view.session.id], [state]: { at } };
  return { ...memory, told, retry: null };
}

/** The sessions of which the notification on screen is still true, the longest wait first. */
export function stillTrue({ onScreen }: Memory, views: readonly View[]): View[] {
  const shown = new Map(onScreen.map((item) => [item.id, item]));
  const holds = (view: View): boolean => {
    const item = shown.get(view.session.id);
    if (!item || stateOf(view) !== item.state || aroseAt(view) > item.at) return false;
    return item.isReset ? !view.quiet : wantsUser(view);
  };
  const countsFirst = (a: View, b: View): number =>
    Number(b.session.needsAttention) - Number(a.session.needsAttention);
  return views.filter(holds).sort((a, b) => countsFirst(a, b) || a.since - b.since);
}

/** The memory for a clock that was set back. */
export function shiftedMemory(memory: Memory, byMs: number): Memory {
  const { startedAt, told, onScreen, retry } = memory;
  return {
    startedAt: startedAt + byMs,
    told: shiftedTold(told, byMs),
    gathering: null,
    onScreen: onScreen.map((item) => ({ ...item, at: item.at + byMs })),
    retry: retry && { ...retry, at: retry.at + byMs },
  };
}

export function shiftedTold(told: Told, byMs: number): Told {
  const moved = structuredClone(told);
  for (const states of Object.values(moved))
    for (const last of Object.values(states)) last.at += byMs;
  return moved;
}

/** A notification that bears the icon's number speaks for every session that counts. */
function onScreenFor(
  due: readonly Announcement[],
  views: readonly View[],
  { isRemote }: Policy,
  at: number,
): Memory["onScreen"] {
  const counted = !isRemote || isSummary(due) ? othersWaiting(due, views) : [];
  const itemOf = (view: View, isReset: boolean) => ({
    id: view.session.id,
    state: stateOf(view),
    at,
    isReset,
  });
  return [
    ...counted.map((view) => itemOf(view, false)),
    ...due.map(({ view, occasion }) => itemOf(view, occasion === "limit reset")),
  ];
}

function afterRetryPause(announcement: Announcement, { retry }: Memory): Announcement {
  if (!retry?.ids.includes(announcement.view.session.id)) return announcement;
  return { ...announcement, dueAt: Math.max(announcement.dueAt, retry.at) };
}

function gather(
  before: Memory["gathering"],
  due: readonly Announcement[],
  now: number,
): Memory["gathering"] {
  if (due.length === 0) return null;
  const ids = due.map(({ view }) => view.session.id);
  const known = new Set(before?.ids);
  const hasNoNewcomer = before && ids.every((id) => known.has(id));
  return { firstAt: before?.firstAt ?? now, lastAt: hasNoNewcomer ? before.lastAt : now, ids };
}

/** A gathering ends after a quiet moment. It also waits for the `awaited` that come in time. */
function endOf(gathering: NonNullable<Memory["gathering"]>, awaited: readonly number[]): number {
  const limit = gathering.firstAt + GATHER.mostMs;
  const lastAt = Math.max(gathering.lastAt, ...awaited.filter((dueAt) => dueAt <= limit));
  return Math.min(lastAt + GATHER.quietMs, limit);
}
