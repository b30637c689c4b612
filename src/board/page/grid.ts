import { isFolded, type Session } from "../../sessions/session.ts";
import { plain } from "../../sessions/words.ts";
import { Card } from "./card.ts";
import { element, find, setText } from "./dom.ts";
import { isGrouped, matchesSearch } from "./filters.ts";
import { afterCardsMoved } from "./selection.ts";

/** In the watcher's order. */
export let cards = new Map<string, Card>();

/** A second tap or click may still come in this time. */
const HOLD_AFTER_LEAVING_MS = 500;
let held = false;

export function showSessions(sessions: readonly Session[]): void {
  const before = cards;
  cards = new Map(
    sessions.map((session) => [session.id, before.get(session.id) ?? new Card(session)]),
  );
  for (const [id, { root }] of before) if (!cards.has(id)) root.classList.add("gone");
  const changed = sessions.flatMap((session) => {
    const card = cards.get(session.id);
    return card?.update(session) ? card.root : [];
  });
  tick();
  layOut();
  afterCardsMoved(new Set(changed));
}

export function tick(): void {
  for (const card of cards.values()) card.tick(Date.now());
}

/** While the pointer is over the cards, none of them moves: a click would hit the wrong one. */
export function holdOrderUnderPointer(): void {
  const area = find("#sessions");
  let leaving: number | undefined;
  area.addEventListener("pointermove", hold);
  area.addEventListener("pointerdown", hold);
  area.addEventListener("pointerleave", () => {
    leaving = setTimeout(releaseOrder, HOLD_AFTER_LEAVING_MS);
  });
  document.addEventListener("keydown", () => held && releaseOrder(), { capture: true });

  function hold(): void {
    clearTimeout(leaving);
    held = true;
  }
}

export function releaseOrder(): void {
  held = false;
  layOut();
}

function layOut(): void {
  const focused = document.activeElement?.closest(".card");
  const beside = [focused?.nextElementSibling, focused?.previousElementSibling];
  const found = [...cards.values()].filter(({ session }) => matchesSearch(session));
  const listed = found.filter(({ session }) => !isFolded(session));
  const folded = found.filter(({ session }) => isFolded(session));
  arrange(find("#cards"), isGrouped() ? withHeadings(listed) : listed.map(({ root }) => root));
  arrange(
    find("#folded .cards"),
    folded.map(({ root }) => root),
  );
  find("#empty").hidden = cards.size > 0;
  find("#not-found").hidden = cards.size === 0 || found.length > 0;
  find("#folded").hidden = folded.length === 0;
  setText(find("#folded summary"), `${folded.length} headless or nested`);
  const successor = beside.find((other) => other?.isConnected && other.matches(".card"));
  if (focused && !focused.isConnected && successor instanceof HTMLElement)
    successor.focus({ preventScroll: true });
}

/** The project with the most urgent session comes first. */
function withHeadings(listed: readonly Card[]): HTMLElement[] {
  const projects = Map.groupBy(listed, ({ session }) => session.project);
  return [...projects].flatMap(([project, members]) => [
    element("li", "project", element("bdi", "", plain(project))),
    ...members.map(({ root }) => root),
  ]);
}

function arrange(list: HTMLElement, wanted: readonly HTMLElement[]): void {
  if (held) {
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
