import { act } from "./actions.ts";
import { find } from "./dom.ts";
import { cards, releaseOrder } from "./grid.ts";
import { listedCards } from "./selection.ts";

/**
 * Puts one card in another's place. To hold it there, it is pinned with those ahead of it; the rest
 * still sort by urgency.
 */
export async function moveCard(moved: HTMLElement, target: HTMLElement): Promise<void> {
  const order = listedCards();
  const place = order.indexOf(target);
  if (moved === target || place < 0 || !order.includes(moved)) return;
  const ids = order
    .filter((root) => root !== moved)
    .toSpliced(place, 0, moved)
    .map((root) => root.getAttribute("data-id") ?? "");
  const pinned = [...cards.values()]
    .filter(({ session }) => session.pinned)
    .map(({ session }) => session.id);
  releaseOrder();
  await act("/v1/order", { ids: [...new Set([...ids.slice(0, place + 1), ...pinned])] });
}

export function enableDragging(): void {
  const list = find("#cards");
  const cardOf = ({ target }: Event) =>
    target instanceof Element ? target.closest<HTMLElement>(".card") : null;
  let dragged: HTMLElement | null = null;
  const mark = (name: string, card: HTMLElement | null): void => {
    for (const other of list.children) other.classList.toggle(name, other === card);
  };
  list.addEventListener("dragstart", (event) => {
    dragged = cardOf(event);
    // Safari starts no drag that carries nothing.
    event.dataTransfer?.setData("application/x-beckon-card", "card");
    mark("dragged", dragged);
  });
  list.addEventListener("dragover", (event) => {
    if (!dragged) return;
    event.preventDefault();
    mark("target", cardOf(event) === dragged ? null : cardOf(event));
  });
  list.addEventListener("drop", (event) => {
    const target = cardOf(event);
    if (!dragged || !target) return;
    event.preventDefault();
    void moveCard(dragged, target);
  });
  list.addEventListener("dragend", () => {
    dragged = null;
    mark("dragged", null);
    mark("target", null);
  });
}
