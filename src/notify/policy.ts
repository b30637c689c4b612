import type { Config } from "../config/schema.ts";
import { earliest } from "../sessions/advance.ts";
import { SETTLE_MS } from "../sessions/judge.ts";
import type { State } from "../sessions/session.ts";
import type { View } from "../sessions/view.ts";

/** What one destination is told, and when. Lengths of time are in milliseconds. */
export interface Policy {
  /** With `done`, a finish that asks a question is announced. */
  states: readonly State[];
  /** How long a state must have stood. */
  after: number;
  /** The least time between two announcements of one state of one session. */
  dedupe: number;
  /** When a block is announced a second time; 0 for never. */
  reminder: number;
  /**
   * Which other finishes are: those of turns this long, and those left unread this long while the
   * user is known to be elsewhere. Null for none.
   */
  finishes: { afterTurnOf: number; unreadFor: number } | null;
  /**
   * It reaches a user who is away and cannot see the icon. It therefore also tells of what began
   * before Beckon started, and tells each thing once, in as few messages as it can.
   */
  isRemote: boolean;
}

export function desktopPolicy(config: Config): Policy {
  const { announce, finishAlerts, dedupe, reminder, finishAfter, unreadAfter } = config;
  const finishes = finishAlerts ? { afterTurnOf: finishAfter, unreadFor: unreadAfter } : null;
  return { states: announce, after: SETTLE_MS, dedupe, reminder, finishes, isRemote: false };
}

export function phonePolicy({ push }: Config): Policy {
  const states = ["blocked", "errored", "crashed", "done"] as const;
  const finishes = push.finishes ? { afterTurnOf: 0, unreadFor: 0 } : null;
  return { states, after: push.after, dedupe: 0, reminder: 0, finishes, isRemote: true };
}

export interface Announcement {
  view: View;
  /** `done` stands for any finish. */
  state: State;
  occasion: "new" | "reminder" | "snooze ended" | "limit reset";
  dueAt: number;
}

/** When each session last had each state announced, by the session's id. It is stored. */
export type Told = Record<string, Partial<Record<State, { at: number }>>>;

/** What the policy remembers about one destination. */
export interface Memory {
  startedAt: number;
  told: Told;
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
    const onScreen = onScreenFor(due, views, now);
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

/** Whether these are told as "3 agents need attention". */
export function isSummary(announcements: readonly Announcement[]): boolean {
  return announcements.length > 1 && announcements.some(({ view }) => view.session.needsAttention);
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

function announcementOf(
  view: View,
  memory: Memory,
  policy: Policy,
  now: number,
): Announcement | null {
  const state = stateOf(view);
  if (!policy.states.includes(state) || view.quiet) return null;
  const { session, since, resetsAt } = view;
  const toldAt = memory.told[session.id]?.[state]?.at ?? Number.NEGATIVE_INFINITY;
  const isNews = (at: number): boolean => at > toldAt && at > memory.startedAt;
  const about = wantsUser(view) ? aboutState(view, memory, policy, toldAt, now) : null;
  // Whoever has seen that a limit stopped the work wants all the more to hear when it can go on.
  const tellsOfReset = resetsAt !== null && resetsAt > since && isNews(resetsAt);
  if (!tellsOfReset) return about;
  const failureComesFirst = about !== null && about.dueAt < resetsAt && now < resetsAt;
  if (failureComesFirst) return about;
  return { view, state, occasion: "limit reset", dueAt: resetsAt };
}

function aboutState(
  view: View,
  memory: Memory,
  policy: Policy,
  toldAt: number,
  now: number,
): Announcement | null {
  const state = stateOf(view);
  const { session, since, snoozeEndedAt } = view;
  const isNews = (at: number): boolean => at > toldAt && at > memory.startedAt;
  if (!policy.isRemote && snoozeEndedAt !== null && isNews(snoozeEndedAt))
    return { view, state, occasion: "snooze ended", dueAt: snoozeEndedAt };
  const waitMs = state === "done" ? waitOfFinish(view, policy) : policy.after;
  if (waitMs === null) return null;
  const isUntold = aroseAt(view) > toldAt && !view.keptUnread;
  const dueAt = Math.max(since + waitMs, toldAt + policy.dedupe);
  if (policy.isRemote) return isUntold ? { view, state, occasion: "new", dueAt } : null;

  const remindAt = since + policy.reminder;
  const reminds = state === "blocked" && policy.reminder > 0 && isNews(remindAt);
  const isNew = isUntold && !session.seen && since > memory.startedAt;
  const reminderComesFirst = reminds && remindAt < dueAt && now < dueAt;
  if (isNew && !reminderComesFirst) return { view, state, occasion: "new", dueAt };
  return reminds ? { view, state, occasion: "reminder", dueAt: remindAt } : null;
}

/** How long after its end a finish is announced. Null if it is not. */
function waitOfFinish({ finish, elsewhere }: View, { after, finishes }: Policy): number | null {
  if (!finish) return null;
  if (finish.asks || (finishes && finish.tookMs >= finishes.afterTurnOf)) return after;
  return finishes && elsewhere ? Math.max(after, finishes.unreadFor) : null;
}

/** A notification that bears the icon's number speaks for every session that counts. */
function onScreenFor(
  due: readonly Announcement[],
  views: readonly View[],
  at: number,
): Memory["onScreen"] {
  const counted = isSummary(due) ? views.filter(({ session }) => session.needsAttention) : [];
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

function stateOf({ session, finish }: View): State {
  return finish ? "done" : session.state;
}

/** A finish stays the same one when its last command ends, which moves `since`. */
function aroseAt({ finish, since }: View): number {
  return finish?.workedAt ?? since;
}

function wantsUser({ session, quiet }: View): boolean {
  return !quiet && (session.state === "blocked" || !session.seen);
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
