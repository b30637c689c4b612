import { SWITCHES, type Switch } from "../config/schema.ts";
import { dollars, dotted, formatWarning, rowOf, timeLeft } from "../sessions/labels.ts";
import { isAtWork } from "../sessions/mood.ts";
import { isFolded, type Session } from "../sessions/session.ts";
import { formatHeader, formatLimit, formatSpan, plain } from "../sessions/words.ts";
import { manage, rulesMenu, snoozeLongestWait } from "./menu-actions.ts";
import { type Dot, type Entry, item, separator, submenu } from "./menu-entry.ts";
import type { TrayView } from "./view.ts";

/**
 * How many sessions stand in the menu itself, in each of its two submenus, and under "Manage". The
 * board has them all.
 */
export const ROWS = { top: 15, nested: 30, managed: 25, limits: 4 };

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
  const { sessions, costUsd, paused, pausedUntil } = snapshot;
  const listed = sessions.filter((session) => !isFolded(session));
  const folded = sessions.filter(isFolded);
  const disabled = snapshot.attention + snapshot.unread === 0;
  const total = costUsd !== null && `${dollars(costUsd)} in total`;
  const limits = snapshot.limits.slice(0, ROWS.limits);
  // By number, so that the list stands still while states change.
  const managed = [...listed, ...folded]
    .slice(0, ROWS.managed)
    .sort((one, other) => one.number - other.number);
  const resume = `Resume notifications${pausedUntil ? ` (${timeLeft(pausedUntil, now)})` : ""}`;
  return [
    { key: "heading", label: dotted(formatHeader(snapshot), total) },
    separator("sessions"),
    ...(sessions.length ? [] : [{ key: "none", label: "No agents are running" }]),
    ...listed.slice(0, ROWS.top).map((session) => row(session, now)),
    ...fold("more", listed.slice(ROWS.top), now),
    ...fold("headless or nested", folded, now),
    ...limits.map((limit, line) => ({
      key: `limit ${line}`,
      label: plain(formatLimit(limit, now)),
    })),
    separator("actions"),
    { ...item("Go to next", { kind: "next" }), disabled },
    { ...item("Go to previous", { kind: "previous" }), disabled },
    { ...item("Dismiss all", { kind: "dismiss-all" }), disabled },
    item("Open board", { kind: "open" }),
    ...snoozeLongestWait(sessions, snoozeMs),
    ...submenu(
      "Manage",
      managed.map((session) => manage(session, snoozeMs)),
    ),
    separator("settings"),
    ...(paused ? [item(resume, { kind: "resume" })] : submenu("Pause notifications", pauses())),
    ...rulesMenu(sessions, view.rules),
    ...submenu(
      "Settings",
      SWITCHES.map((name) => toggle(name, view.switches[name])),
    ),
    ...(view.hooksInstalled ? [] : [item("Set up hooks…", { kind: "setup" })]),
    ...(mistake ? [{ key: "mistake", label: formatWarning(mistake) }] : []),
    item("Quit", { kind: "quit" }),
  ];
}

function row(session: Session, now: number): Entry {
  return { ...item(rowOf(session, now), { kind: "focus", id: session.id }), dot: dotOf(session) };
}

function dotOf(session: Session): Dot {
  if (session.needsAttention) return "attention";
  if (session.unread) return "done";
  return isAtWork(session) ? "working" : "quiet";
}

function fold(what: string, sessions: Session[], now: number): Entry[] {
  const children = sessions.slice(0, ROWS.nested).map((session) => row(session, now));
  if (sessions.length > ROWS.nested)
    children.push(item(`${sessions.length - ROWS.nested} more on the board…`, { kind: "open" }));
  const waiting = sessions.filter((session) => session.needsAttention).length;
  return submenu(
    dotted(`${sessions.length} ${what}`, waiting > 0 && `${waiting} waiting`),
    children,
    what,
  );
}

function pauses(): Entry[] {
  const timed = [HOUR / 2, HOUR, 4 * HOUR].map((forMs) =>
    item(`For ${formatSpan(forMs)}`, { kind: "pause", forMs }),
  );
  return [...timed, item("Until resumed", { kind: "pause" })];
}

function toggle(name: Switch, on: boolean): Entry {
  return { ...item(SWITCH_LABELS[name], { kind: "switch", name, on: !on }), checked: on };
}
