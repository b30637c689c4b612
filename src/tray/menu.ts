import { SWITCHES, type Switch } from "../config/schema.ts";
import { dotted, formatWarning, MENU_WIDTH, shortRowOf, timeLeft } from "../sessions/labels.ts";
import { hasLinkDown, isAtWork } from "../sessions/mood.ts";
import { type AgentLimit, isFolded, type Session, type Snapshot } from "../sessions/session.ts";
import {
  formatHeader,
  formatLimit,
  formatLinksDown,
  formatSpan,
  plain,
} from "../sessions/words.ts";
import { manage, putAside, ruleItems } from "./menu-actions.ts";
import { type Dot, type Entry, item, separator, submenu } from "./menu-entry.ts";
import type { TrayView } from "./view.ts";

/**
 * How many sessions stand in the menu itself, in each of its two submenus, and under "Manage". The
 * board has them all.
 */
export const ROWS = { top: 15, nested: 30, managed: 25, limits: 4, more: 20 };

/** Up to this many sessions, folding would save too little to be worth a click. */
const FEW = 5;
/** A quota that is this full is told in the menu itself. */
const LOW_QUOTA_PERCENT = 80;
const HOUR = 3_600_000;
const SWITCH_LABELS: Record<Switch, string> = {
  notifications: "Notifications",
  finishAlerts: "Finish alerts",
  badge: "Count on the icon",
  sound: "Sound",
  speech: "Speech",
  login: "Start at login",
};

export function menuOf(view: TrayView, now: number): Entry[] {
  const { snapshot, snoozeMs, mistake } = view;
  const { sessions, paused, pausedUntil } = snapshot;
  const listed = sessions.filter((session) => !isFolded(session));
  const top = topOf(sessions);
  const rest = listed.filter((session) => !top.includes(session));
  const row = (session: Session): Entry => ({
    ...item(shortRowOf(session, isFolded(session) ? sessions : listed, now), {
      kind: "focus",
      id: session.id,
    }),
    dot: dotOf(session),
  });
  const fullest = snapshot.limits
    .filter(({ usedPercent }) => usedPercent >= LOW_QUOTA_PERCENT)
    .sort((one, other) => other.usedPercent - one.usedPercent);
  const others = rest.length === 1 ? "other" : "others";
  const resume = `Resume notifications${pausedUntil ? ` (${timeLeft(pausedUntil, now)})` : ""}`;
  return [
    ...headings(snapshot),
    separator("sessions"),
    ...(sessions.length ? [] : [{ key: "none", label: "No agents are running" }]),
    ...top.map(row),
    ...fold(top.length > 0 ? others : "agents", rest, row),
    ...fold("headless or nested", sessions.filter(isFolded), row),
    ...quotas(fullest.slice(0, 1), now),
    separator("actions"),
    ...putAside(sessions, snoozeMs),
    item("Open board", { kind: "open" }),
    ...submenu("Manage", managing(view)),
    ...submenu("More", seldomUsed(view, now)),
    ...(paused ? [item(resume, { kind: "resume" })] : []),
    ...(view.hooksInstalled ? [] : [item("Set up hooks…", { kind: "setup" })]),
    ...(mistake ? [{ key: "mistake", label: plain(formatWarning(mistake), MENU_WIDTH) }] : []),
    ...(view.unaskedTerminal
      ? [
          {
            key: "unasked",
            label: formatWarning(
              `Go to a session to let Beckon see ${view.unaskedTerminal}'s tabs`,
            ),
          },
        ]
      : []),
    item("Quit", { kind: "quit" }),
  ];
}

/** The sessions that stand in the menu itself: the pinned, those that count and the unread. */
export function topOf(sessions: readonly Session[]): Session[] {
  const listed = sessions.filter((session) => !isFolded(session));
  const first = listed.filter(
    ({ pinned, needsAttention, unread }) => pinned || needsAttention || unread,
  );
  const showsAll = listed.length <= Math.max(FEW, first.length + 1);
  return (showsAll ? listed : first).slice(0, ROWS.top);
}

/** A link that is down gets a line of its own, so that the count cannot crowd the host out. */
function headings(snapshot: Snapshot): Entry[] {
  const { attention, unread, hostsDown } = snapshot;
  const isLinkDown = hasLinkDown(snapshot);
  const lines = [
    (attention + unread > 0 || !isLinkDown) && formatHeader({ ...snapshot, hostsDown: [] }),
    isLinkDown && formatWarning(formatLinksDown(hostsDown)),
  ];
  return lines
    .filter((line) => line !== false)
    .map((line, index) => ({ key: `heading ${index}`, label: plain(line, MENU_WIDTH) }));
}

function managing({ snapshot: { sessions }, snoozeMs, rules }: TrayView): Entry[] {
  // By number, so that the list stands still while states change.
  const managed = sessions
    .toSorted((one, other) => Number(isFolded(one)) - Number(isFolded(other)))
    .slice(0, ROWS.managed)
    .sort((one, other) => one.number - other.number);
  return [...managed.map((session) => manage(session, snoozeMs)), ...ruleItems(sessions, rules)];
}

/** It has no submenu: where GNOME's tray extension has to scroll one, those inside it stay empty. */
function seldomUsed({ snapshot, switches }: TrayView, now: number): Entry[] {
  const { attention, unread, limits, paused } = snapshot;
  const disabled = attention + unread === 0;
  return [
    { ...item("Go to next", { kind: "next" }), disabled },
    { ...item("Go to previous", { kind: "previous" }), disabled },
    ...(paused ? [] : pauses()),
    ...SWITCHES.map((name) => toggle(name, switches[name])),
    ...quotas(limits.slice(0, ROWS.limits), now),
  ];
}

function quotas(limits: readonly AgentLimit[], now: number): Entry[] {
  return limits.map((limit, line) => ({
    key: `limit ${line}`,
    label: plain(formatLimit(limit, now), MENU_WIDTH),
  }));
}

function dotOf(session: Session): Dot {
  if (session.needsAttention) return "attention";
  if (session.unread) return "done";
  return isAtWork(session) ? "working" : "quiet";
}

function fold(what: string, sessions: Session[], row: (session: Session) => Entry): Entry[] {
  const children = sessions.slice(0, ROWS.nested).map(row);
  if (sessions.length > ROWS.nested)
    children.push(item(`${sessions.length - ROWS.nested} more on the board…`, { kind: "open" }));
  const waiting = sessions.filter((session) => session.needsAttention).length;
  const working = sessions.filter(isAtWork).length;
  const label = dotted(
    `${sessions.length} ${what}`,
    waiting > 0 && `${waiting} waiting`,
    working > 0 && `${working} working`,
  );
  return submenu(label, children, sessions.some(isFolded) ? "unattended" : "rest");
}

function pauses(): Entry[] {
  const timed = [HOUR / 2, HOUR, 4 * HOUR].map((forMs) =>
    item(`Pause notifications for ${formatSpan(forMs)}`, { kind: "pause", forMs }),
  );
  return [...timed, item("Pause until resumed", { kind: "pause" })];
}

function toggle(name: Switch, on: boolean): Entry {
  return { ...item(SWITCH_LABELS[name], { kind: "switch", name, on: !on }), checked: on };
}
