import type { Config } from "../config/schema.ts";
import { earliest } from "../sessions/advance.ts";
import { SETTLE_MS } from "../sessions/judge.ts";
import type { State } from "../sessions/session.ts";
import type { View } from "../sessions/view.ts";

export type Settings = Pick<
  Config,
  "announce" | "dedupe" | "reminder" | "finishAfter" | "finishAlerts"
>;

export interface Announcement {
  view: View;
  /** `done` stands for any finish. */
  state: State;
  occasion: "new" | "reminder" | "snooze ended";
  dueAt: number;
}

export interface Memory {
  /** Nothing from before this is announced. */
  startedAt: number;
  /** When each session last had each state announced. */
  told: Record<string, Partial<Record<State, { at: number }>>>;
  gathering: { firstAt: number; lastAt: number; ids: string[] } | null;
  onScreen: { id: string; state: State; at: number }[];
}

export interface Decision {
  memory: Memory;
  /** What is to be on screen from now on: null for no change, none to withdraw. */
  show: Announcement[] | null;
  askAgainAt: number;
}

const GATHER = { quietMs: 1500, mostMs: 5000 };

/** What is to be announced now, and when to ask again. While `held`, all waits, and comes as one afterwards. */
export function decide(
  memory: Memory,
  views: readonly View[],
  settings: Settings,
  held: boolean,
  now: number,
): Decision {
  const outstanding = held
    ? []
    : views.flatMap((view) => announcementOf(view, memory, settings, now) ?? []);
  const due = outstanding.filter(({ dueAt }) => dueAt <= now);
  const gathering = gather(memory.gathering, due, now);
  const showAt = gathering
    ? Math.min(gathering.lastAt + GATHER.quietMs, gathering.firstAt + GATHER.mostMs)
    : undefined;
  const later = outstanding.map(({ dueAt }) => (dueAt > now ? dueAt : undefined));
  if (showAt !== undefined && showAt <= now) {
    const told = Object.fromEntries(
      views.flatMap(({ session: { id } }) => (memory.told[id] ? [[id, memory.told[id]]] : [])),
    );
    for (const { view, state } of due)
      told[view.session.id] = { ...told[view.session.id], [state]: { at: now } };
    const onScreen = due.map(({ view, state }) => ({ id: view.session.id, state, at: now }));
    // Asking again at once finds the reminders that now lie ahead.
    return { memory: { ...memory, told, gathering: null, onScreen }, show: due, askAgainAt: now };
  }
  const withdraw = memory.onScreen.length > 0 && stillTrue(memory, views).length === 0;
  return {
    memory: { ...memory, gathering, onScreen: withdraw ? [] : memory.onScreen },
    show: withdraw ? [] : null,
    askAgainAt: earliest([showAt, ...later]),
  };
}

/** The sessions in the notification on screen of which it still holds, the longest wait first. */
export function stillTrue({ onScreen }: Memory, views: readonly View[]): View[] {
  const shown = new Map(onScreen.map((item) => [item.id, item]));
  const holds = (view: View): boolean => {
    const item = shown.get(view.session.id);
    return (
      !!item &&
      stateOf(view) === item.state &&
      wantsUser(view) &&
      (item.state === "done" ? (view.finish?.workedAt ?? 0) : view.since) <= item.at
    );
  };
  return views
    .filter(holds)
    .sort(
      (a, b) =>
        Number(b.session.needsAttention) - Number(a.session.needsAttention) || a.since - b.since,
    );
}

function announcementOf(
  view: View,
  memory: Memory,
  settings: Settings,
  now: number,
): Announcement | null {
  const state = stateOf(view);
  if (!settings.announce.includes(state) || !wantsUser(view)) return null;
  const { session, since, finish, snoozeEndedAt } = view;
  if (
    state === "done" &&
    (!finish || !settings.finishAlerts || finish.tookMs < settings.finishAfter)
  )
    return null;
  const toldAt = memory.told[session.id]?.[state]?.at ?? Number.NEGATIVE_INFINITY;
  const isNews = (at: number): boolean => at > toldAt && at > memory.startedAt;
  if (snoozeEndedAt !== null && isNews(snoozeEndedAt))
    return { view, state, occasion: "snooze ended", dueAt: snoozeEndedAt };
  const remindAt = since + settings.reminder;
  const reminds = state === "blocked" && settings.reminder > 0 && isNews(remindAt);
  const dueAt = Math.max(since + SETTLE_MS, toldAt + settings.dedupe);
  const fresh = !session.seen && since > memory.startedAt && (finish?.workedAt ?? since) > toldAt;
  if (fresh && (dueAt <= now || !reminds || dueAt <= remindAt))
    return { view, state, occasion: "new", dueAt };
  return reminds ? { view, state, occasion: "reminder", dueAt: remindAt } : null;
}

function stateOf({ session, finish }: View): State {
  return finish ? "done" : session.state;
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
  return {
    firstAt: before?.firstAt ?? now,
    lastAt: before && ids.every((id) => known.has(id)) ? before.lastAt : now,
    ids,
  };
}
