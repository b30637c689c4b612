import { SWITCHES, type Switch } from "../config/schema.ts";
import { detailsOf, dollars, dotted, nameOf, rowOf, timeLeft } from "../sessions/labels.ts";
import { isFolded, type Session, type SessionAction } from "../sessions/session.ts";
import { attentionWords, spanWords } from "../sessions/words.ts";
import type { MenuCommand, TrayView } from "./view.ts";

/**
 * How many sessions stand in the menu itself, in each of its two submenus, and under "Manage". The
 * board has them all.
 */
export const ROWS = { top: 15, nested: 30, managed: 25 };

export type Dot = "attention" | "done" | "working" | "quiet";

/**
 * A line of the menu. One with neither command nor children is only to be read; one with no label
 * is a separator.
 */
export interface Entry {
  /** Unique among its siblings, and the same for as long as a click on it means the same. */
  key: string;
  label: string;
  command?: MenuCommand;
  children?: Entry[];
  disabled?: boolean;
  checked?: boolean;
  dot?: Dot;
}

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
  const { attention, sessions, costUsd, paused, pausedUntil } = view.snapshot;
  const listed = sessions.filter((session) => !isFolded(session));
  const folded = sessions.filter(isFolded);
  const nowhereToGo = !listed.some((session) => session.needsAttention || session.unread);
  // By number, so that the list stands still while states change.
  const managed = [...listed, ...folded]
    .slice(0, ROWS.managed)
    .sort((one, other) => one.number - other.number);
  return [
    {
      key: "heading",
      label: dotted(attentionWords(attention), costUsd !== null && `${dollars(costUsd)} in total`),
    },
    separator("sessions"),
    ...(sessions.length ? [] : [{ key: "none", label: "No agents are running" }]),
    ...listed.slice(0, ROWS.top).map((session) => row(session, now)),
    ...fold("more", listed.slice(ROWS.top), now),
    ...fold("headless or nested", folded, now),
    separator("actions"),
    { ...item("Go to next", { kind: "next" }), disabled: nowhereToGo },
    { ...item("Go to previous", { kind: "previous" }), disabled: nowhereToGo },
    item("Open board", { kind: "open" }),
    ...submenu(
      "Manage",
      managed.map((session) => actions(session, view.snoozeMs)),
    ),
    separator("settings"),
    ...(paused
      ? [
          item(`Resume notifications${pausedUntil ? ` (${timeLeft(pausedUntil, now)})` : ""}`, {
            kind: "resume",
          }),
        ]
      : []),
    ...submenu("Pause notifications", paused ? [] : pauses()),
    ...submenu(
      "Settings",
      SWITCHES.map((name) => toggle(name, view.switches[name])),
    ),
    ...(view.hooksInstalled ? [] : [item("Set up hooks…", { kind: "setup" })]),
    item("Quit", { kind: "quit" }),
  ];
}

export function isEnabled({ command, children, disabled }: Entry): boolean {
  return !disabled && Boolean(command ?? children);
}

function row(session: Session, now: number): Entry {
  return { ...item(rowOf(session, now), { kind: "focus", id: session.id }), dot: dotOf(session) };
}

function dotOf(session: Session): Dot {
  const { needsAttention, state } = session;
  if (needsAttention) return "attention";
  if (session.unread) return "done";
  return state === "working" || state === "background" ? "working" : "quiet";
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

/**
 * Each label names the session: where items are renamed in place, an open submenu can come to be
 * another's.
 */
function actions(session: Session, snoozeMs: number): Entry {
  const { id, number, snoozedUntil, muted, pinned } = session;
  const act = (label: string, action: SessionAction) => item(label, { kind: "act", id, action });
  const lengths = [...new Set([snoozeMs, HOUR, 4 * HOUR])];
  const snoozes = lengths.map((forMs) =>
    act(`Snooze ${number} for ${spanWords(forMs)}`, { kind: "snooze", forMs }),
  );
  const alive = session.state !== "crashed" && session.state !== "exited";
  const children = [
    ...detailsOf(session).map((label, line) => ({ key: `detail ${line}`, label })),
    ...(snoozedUntil ? [act(`Unsnooze ${number}`, { kind: "unsnooze" })] : alive ? snoozes : []),
    act(`Dismiss ${number}`, { kind: "dismiss" }),
    muted ? act(`Unmute ${number}`, { kind: "unmute" }) : act(`Mute ${number}`, { kind: "mute" }),
    pinned ? act(`Unpin ${number}`, { kind: "unpin" }) : act(`Pin ${number}`, { kind: "pin" }),
    item(`Rename ${number}…`, { kind: "rename", id }),
  ];
  return { key: id, label: nameOf(session), children };
}

function pauses(): Entry[] {
  const timed = [HOUR / 2, HOUR, 4 * HOUR].map((forMs) =>
    item(`For ${spanWords(forMs)}`, { kind: "pause", forMs }),
  );
  return [...timed, item("Until resumed", { kind: "pause" })];
}

function toggle(name: Switch, on: boolean): Entry {
  return { ...item(SWITCH_LABELS[name], { kind: "switch", name, on: !on }), checked: on };
}

function item(label: string, command: MenuCommand): Entry {
  return { key: JSON.stringify(command), label, command };
}

function submenu(label: string, children: Entry[], key: string = label): Entry[] {
  return children.length ? [{ key, label, children }] : [];
}

function separator(before: string): Entry {
  return { key: `before ${before}`, label: "" };
}
