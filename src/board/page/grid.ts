import { isFolded, type Session, STATES } from "../../sessions/session.ts";
import { plain } from "../../sessions/words.ts";
import { waitsToBeSeen } from "./actions.ts";
import { Card } from "./card.ts";
import { element, find, setText } from "./dom.ts";
import { isOn, isSearching, isWanted } from "./filters.ts";
import { hold, release, watchPointerDuring } from "./hold.ts";
import { afterCardsMoved, keepSelectionInSight } from "./selection.ts";

/** In the watcher's order. */
export let cards = new Map<string, Card>();

/** If no snapshot has followed stored pins by then, another change has overtaken them. */
const SNAPSHOT_WITHIN_MS = 1000;

let sessions: readonly Session[] = [];
/** The pins that the user has asked for, until a snapshot shows them. */
let expected: { ids: readonly string[]; isStored: boolean } | null = null;

export function showSessions(latest: readonly Session[]): void {
  sessions = latest;
  if (expected?.isStored || expected?.ids.join() === storedPins().join()) expected = null;
  redraw();
}

export function redraw(): void {
  if (hold.all) return;
  keepSelectionInSight(() => watchPointerDuring(updateCards));
}

export function tick(): void {
  for (const card of cards.values()) card.tick(Date.now());
}

export function pinnedIds(): readonly string[] {
  return expected?.ids ?? storedPins();
}

/** Shows these pins at once, without the sessions that have left. */
export function expectPins(wanted: readonly string[]): {
  ids: readonly string[];
  answered(isStored: boolean): void;
} {
  const ids = wanted.filter((id) => sessions.some((session) => session.id === id));
  const mine = { ids, isStored: false };
  expected = mine;
  release();
  function stopExpecting(): void {
    if (expected !== mine) return;
    expected = null;
    redraw();
  }
  function answered(isStored: boolean): void {
    mine.isStored = isStored;
    if (isStored) setTimeout(stopExpecting, SNAPSHOT_WITHIN_MS);
    if (isStored || expected !== mine) return;
    expected = null;
    release();
  }
  return { ids, answered };
}

/** The sessions that the filters let through. */
export function shownSessions(): Session[] {
  return [...cards.values()].filter(isWanted).map(({ session }) => session);
}

function storedPins(): string[] {
  return sessions.filter(({ pinned }) => pinned).map(({ id }) => id);
}

function updateCards(): void {
  const before = cards;
  const pins = pinnedIds();
  const placeOf = ({ id }: Session): number => (pins.includes(id) ? pins.indexOf(id) : pins.length);
  const ordered = sessions.toSorted((one, other) => placeOf(one) - placeOf(other));
  cards = new Map(
    ordered.map((session) => [session.id, before.get(session.id) ?? new Card(session)]),
  );
  for (const [id, { root }] of before) if (!cards.has(id)) root.classList.add("gone");
  const changed = ordered.flatMap((session) => {
    const card = cards.get(session.id);
    return card?.update(session) ? card.root : [];
  });
  tick();
  layOut();
  afterCardsMoved(new Set(changed));
}

function layOut(): void {
  const focused = document.activeElement?.closest(".card");
  const beside = [focused?.nextElementSibling, focused?.previousElementSibling];
  const found = [...cards.values()].filter(isWanted);
  const listed = found.filter(({ session }) => !isFolded(session));
  const folded = found.filter(({ session }) => isFolded(session));
  arrange(find("#cards"), isOn("grouped") ? withHeadings(listed) : listed.map(({ root }) => root));
  arrange(
    find("#folded .cards"),
    folded.map(({ root }) => root),
  );
  find("#sessions").classList.toggle("compact", isOn("compact"));
  find("#empty").hidden = cards.size > 0;
  find("#not-found").hidden = cards.size === 0 || found.length > 0;
  setText(find("#not-found"), isSearching() ? "No session matches." : "No session needs you.");
  const dismissAll = find<HTMLButtonElement>("#dismiss-all");
  dismissAll.disabled = !found.some(({ session }) => waitsToBeSeen(session));
  setText(dismissAll, found.length < cards.size ? "Dismiss these" : "Dismiss all");
  if (isSearching()) find<HTMLDetailsElement>("#folded").open = true;
  find("#folded").hidden = folded.length === 0;
  setText(find("#folded summary"), `${folded.length} headless or nested`);
  const successor = beside.find((other) => other?.isConnected && other.matches(".card"));
  if (focused && !focused.isConnected && successor instanceof HTMLElement)
    successor.focus({ preventScroll: true });
}

/** The projects that wait for the user come first, and then the rest by name. Pins move none. */
function withHeadings(listed: readonly Card[]): HTMLElement[] {
  const urgency = ({ session: { needsAttention, unread, state } }: Card): number =>
    needsAttention ? STATES.indexOf(state) : STATES.length + Number(!unread);
  const mostUrgent = (members: Card[]): number => Math.min(...members.map(urgency));
  const projects = [...Map.groupBy(listed, ({ session }) => session.project)].sort(
    ([name, members], [otherName, others]) =>
      mostUrgent(members) - mostUrgent(others) || name.localeCompare(otherName),
  );
  return projects.flatMap(([project, members]) => [
    element("li", "project", element("bdi", "", plain(project))),
    ...members.map(({ root }) => root),
  ]);
}

function arrange(list: HTMLElement, wanted: readonly HTMLElement[]): void {
  if (hold.order) {
    list.append(...wanted.filter((root) => root.matches(".card") && !root.isConnected));
    return;
  }
  const roots = new Set<Element>(wanted);
  for (const child of [...list.children]) if (!roots.has(child)) child.remove();
  // Moving an element takes its focus away, so the others move around the one that has it.
  let cursor = list.firstElementChild;
  for (const root of roots) {
    const hasFocus = root.parentElement === list && root.contains(document.activeElement);
    if (root === cursor || hasFocus) cursor = root.nextElementSibling;
    else list.insertBefore(root, cursor);
  }
}
