// What can be done about sessions from the menu. Each label names its session: where items are
// renamed in place, an open submenu can come to be another session's.
import { actionOn, detailsOf, dotted, formatRule, MENU_WIDTH, nameOf } from "../sessions/labels.ts";
import { rulesLike } from "../sessions/rule-offers.ts";
import type { Session, SessionAction, StandingRule } from "../sessions/session.ts";
import { formatSpan, plain } from "../sessions/words.ts";
import { type Entry, item, submenu } from "./menu-entry.ts";
import type { MenuCommand } from "./view.ts";

const HOUR = 3_600_000;

/** The most lines in each of these submenus. */
export const LINES = { waiting: 15, session: 16, rules: 20 };

/** Snooze and Dismiss, each with a line for every session that it would do something to. */
export function putAside(sessions: readonly Session[], snoozeMs: number): Entry[] {
  const waiting = sessions.filter((session) => session.needsAttention || session.unread);
  const lines = (verb: string, action: SessionAction, applies: (session: Session) => boolean) =>
    waiting
      .filter(applies)
      .slice(0, LINES.waiting)
      .map((session) =>
        item(actionOn(verb, session, sessions), { kind: "act", id: session.id, action }),
      );
  const snoozing = lines("Snooze", { kind: "snooze", forMs: snoozeMs }, isAlive);
  const dismissing = lines("Dismiss", { kind: "dismiss" }, ({ dismissable }) => dismissable);
  const all = dismissing.length > 1 ? [item("Dismiss all", { kind: "dismiss-all" })] : [];
  return [
    ...submenu(`Snooze for ${formatSpan(snoozeMs)}`, snoozing, "snooze"),
    ...submenu("Dismiss", [...dismissing, ...all]),
  ];
}

export function manage(session: Session, snoozeMs: number): Entry {
  const { id, number, state, seen, snoozedUntil, muted, pinned } = session;
  const act = (verb: string, action: SessionAction): Entry =>
    item(`${verb} ${number}`, { kind: "act", id, action });
  const folderRules = rulesLike(session, "folder").map((rule) =>
    item(`Always ${rule.hide ? "hide" : "mute"} the folder of ${number}`, toggling(rule, true)),
  );
  const children = [
    ...detailsOf(session).map((label, line) => ({ key: `detail ${line}`, label })),
    ...(snoozedUntil ? [act("Unsnooze", { kind: "unsnooze" })] : snoozes(session, snoozeMs)),
    ...(session.dismissable ? [act("Dismiss", { kind: "dismiss" })] : []),
    ...(state === "done" && seen && !session.needsAttention
      ? [item(`Mark ${number} unread`, { kind: "act", id, action: { kind: "unread" } })]
      : []),
    muted ? act("Unmute", { kind: "unmute" }) : act("Mute", { kind: "mute" }),
    pinned ? act("Unpin", { kind: "unpin" }) : act("Pin", { kind: "pin" }),
    item(`Rename ${number}…`, { kind: "rename", id }),
    act("Forget", { kind: "forget" }),
    ...folderRules,
  ];
  return {
    key: id,
    label: plain(dotted(nameOf(session), session.agentLabel), MENU_WIDTH),
    children,
  };
}

/** The rules in force, ticked, and then those that could be made for each agent and host. */
export function ruleItems(sessions: readonly Session[], rules: readonly StandingRule[]): Entry[] {
  const offers = (["agent", "host"] as const).flatMap((trait) =>
    sessions.flatMap((session) => rulesLike(session, trait)),
  );
  const entries = new Map<string, Entry>();
  for (const rule of [...rules, ...offers.sort(inMenuOrder)]) {
    const inForce = rules.includes(rule);
    const label = plain(formatRule(rule), MENU_WIDTH);
    if (!entries.has(label))
      entries.set(label, { ...item(label, toggling(rule, !inForce)), checked: inForce });
  }
  return [...entries.values()].slice(0, LINES.rules);
}

function snoozes(session: Session, snoozeMs: number): Entry[] {
  const { id, number } = session;
  const lengths = isAlive(session) ? [...new Set([snoozeMs, HOUR, 4 * HOUR])] : [];
  return lengths.map((forMs) =>
    item(`Snooze ${number} for ${formatSpan(forMs)}`, {
      kind: "act",
      id,
      action: { kind: "snooze", forMs },
    }),
  );
}

function toggling(rule: StandingRule, on: boolean): MenuCommand {
  return { kind: "rule", rule, on };
}

function isAlive({ state }: Session): boolean {
  return state !== "crashed" && state !== "exited";
}

/** Muting before hiding, agents before hosts, and then by the alphabet. */
function inMenuOrder(one: StandingRule, other: StandingRule): number {
  return (
    Number(!!one.hide) - Number(!!other.hide) ||
    Number(!!one.host) - Number(!!other.host) ||
    formatRule(one).localeCompare(formatRule(other))
  );
}
