// Which states of a session are announced, and from when.
import type { Config } from "../config/schema.ts";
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

/** What one destination has been told, and when Beckon started. */
export interface Past {
  startedAt: number;
  told: Told;
}

/** Whether these are told as "3 agents need attention". */
export function isSummary(announcements: readonly Announcement[]): boolean {
  return announcements.length > 1 && announcements.some(({ view }) => view.session.needsAttention);
}

/** The sessions that count and are not among these. A banner that replaces theirs speaks for them. */
export function othersWaiting(
  announcements: readonly Announcement[],
  views: readonly View[],
): View[] {
  const announced = new Set(announcements.map(({ view }) => view.session.id));
  return views.filter(({ session }) => session.needsAttention && !announced.has(session.id));
}

/** What is next to be said of one session, and when. */
export function announcementOf(
  view: View,
  past: Past,
  policy: Policy,
  now: number,
): Announcement | null {
  const state = stateOf(view);
  if (!policy.states.includes(state) || view.quiet) return null;
  const { session, since, resetsAt } = view;
  const toldAt = past.told[session.id]?.[state]?.at ?? Number.NEGATIVE_INFINITY;
  const isNews = (at: number): boolean => at > toldAt && at > past.startedAt;
  const about = wantsUser(view) ? aboutState(view, past, policy, toldAt, now) : null;
  // Whoever has seen that a limit stopped the work wants all the more to hear when it can go on.
  const tellsOfReset = resetsAt !== null && resetsAt > since && isNews(resetsAt);
  if (!tellsOfReset) return about;
  const failureComesFirst = about !== null && about.dueAt < resetsAt && now < resetsAt;
  if (failureComesFirst) return about;
  return { view, state, occasion: "limit reset", dueAt: resetsAt };
}

function aboutState(
  view: View,
  past: Past,
  policy: Policy,
  toldAt: number,
  now: number,
): Announcement | null {
  const state = stateOf(view);
  const { session, since, snoozeEndedAt } = view;
  const isNews = (at: number): boolean => at > toldAt && at > past.startedAt;
  if (!policy.isRemote && snoozeEndedAt !== null && isNews(snoozeEndedAt))
    return { view, state, occasion: "snooze ended", dueAt: snoozeEndedAt };
  const waitMs = state === "done" ? waitOfFinish(view, policy) : policy.after;
  if (waitMs === null) return null;
  const isUntold = aroseAt(view) > toldAt && !view.keptUnread;
  const dueAt = Math.max(since + waitMs, toldAt + policy.dedupe);
  const isWorthAPush = isUntold && (state === "blocked" || !session.seen);
  if (policy.isRemote) return isWorthAPush ? { view, state, occasion: "new", dueAt } : null;

  const remindAt = since + policy.reminder;
  const reminds = state === "blocked" && policy.reminder > 0 && isNews(remindAt);
  const isNew = isUntold && !session.seen && since > past.startedAt;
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

export function stateOf({ session, finish }: View): State {
  return finish ? "done" : session.state;
}

/** A finish stays the same one when its last command ends, which moves `since`. */
export function aroseAt({ finish, since }: View): number {
  return finish?.workedAt ?? since;
}

export function wantsUser({ session, quiet }: View): boolean {
  return !quiet && (session.state === "blocked" || session.needsAttention || !session.seen);
}
