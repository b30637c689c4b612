import { isFolded, type Session } from "../../sessions/session.ts";
import { Card } from "./card.ts";
import { find, setText } from "./dom.ts";

/** In the watcher's order. */
export let cards = new Map<string, Card>();

export function showSessions(sessions: readonly Session[]): void {
  const focused = document.activeElement?.closest(".card");
  const heir = focused?.nextElementSibling ?? focused?.previousElementSibling;
  cards = new Map(
    sessions.map((session) => [session.id, cards.get(session.id) ?? new Card(session)]),
  );
  for (const session of sessions) cards.get(session.id)?.update(session);
  tick();

  const { folded = [], listed = [] } = Object.groupBy(cards.values(), ({ session }) =>
    isFolded(session) ? "folded" : "listed",
  );
  arrange(find("#cards"), listed);
  arrange(find("#folded .cards"), folded);
  find("#empty").hidden = sessions.length > 0;
  find("#folded").hidden = folded.length === 0;
  setText(find("#folded summary"), `${folded.length} headless or nested`);
  if (focused && !focused.isConnected && heir instanceof HTMLElement)
    heir.focus({ preventScroll: true });
}

export function tick(): void {
  for (const card of cards.values()) card.tick(Date.now());
}

/** Moving an element takes its focus away, so the others move around the one that has it. */
function arrange(list: HTMLElement, wanted: readonly Card[]): void {
  const roots = new Set<Element>(wanted.map(({ root }) => root));
  for (const child of [...list.children]) if (!roots.has(child)) child.remove();
  let cursor = list.firstElementChild;
  for (const root of roots) {
    const stays =
      root === cursor || (root.parentElement === list && root.contains(document.activeElement));
    if (stays) cursor = root.nextElementSibling;
    else list.insertBefore(root, cursor);
  }
}
