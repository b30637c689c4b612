import { newQueue } from "../../system/queue.ts";
import { act } from "./actions.ts";
import { find } from "./dom.ts";
import { isOn } from "./filters.ts";
import { expectPins, pinnedIds } from "./grid.ts";
import { listedCards } from "./selection.ts";
import { closeToast, offerUndo, toast } from "./toast.ts";

/** Quick moves must reach the watcher in their order. */
const queue = newQueue();

/**
 * Puts one card in another's place. Pinned sessions come first in every list, so to hold it there
 * it is pinned with those that the user sees ahead of it. The rest still sort by urgency.
 */
export function moveCard(moved: HTMLElement, target: HTMLElement): void {
  const peers = listedCards().filter((root) => areInOneGroup(root, moved));
  if (moved === target || !peers.includes(moved)) return;
  if (!peers.includes(target)) {
    toast("While cards are grouped, each stays in its project.");
    return;
  }
  const order = peers.filter((root) => root !== moved).toSpliced(peers.indexOf(target), 0, moved);
  const before = pinnedIds();
  const wanted = order.flatMap((root, place) => {
    const { id } = root.dataset;
    return id && (place <= order.indexOf(moved) || before.includes(id)) ? id : [];
  });
  const added = wanted.filter((id) => !before.includes(id));
  // The pins of other groups, and of cards that a filter leaves out, keep their places.
  const unplaced = [...wanted];
  const pins = [...before, ...added].map((id) => (wanted.includes(id) && unplaced.shift()) || id);
  setPins(pins);
  const others = added.filter((id) => id !== moved.dataset.id).length;
  const ahead = others === 1 ? "1 card" : `${others} cards`;
  if (others > 0) offerUndo(`Pinned there, with ${ahead} ahead of it.`, () => setPins(before));
  else closeToast();
}

export function resetOrder(): void {
  const before = pinnedIds();
  setPins([]);
  offerUndo("The cards sort by urgency again.", () => setPins(before));
}

export function enableDragging(): void {
  const list = find("#cards");
  let dragged: HTMLElement | null = null;
  const mark = (name: string, card: HTMLElement | null | undefined): void => {
    for (const other of list.children) other.classList.toggle(name, other === card);
  };
  list.addEventListener("dragstart", (event) => {
    dragged = event.target instanceof Element ? event.target.closest<HTMLElement>(".card") : null;
    // Safari starts no drag that carries nothing.
    event.dataTransfer?.setData("application/x-beckon-card", "card");
    mark("dragged", dragged);
  });
  // A quick drop comes after a dragenter alone, and is refused unless that was accepted too.
  for (const name of ["dragenter", "dragover"] as const)
    document.addEventListener(name, (event) => {
      if (!dragged) return;
      event.preventDefault();
      const target = cardAt(event);
      mark(
        "target",
        target && target !== dragged && areInOneGroup(target, dragged) ? target : null,
      );
    });
  document.addEventListener("drop", (event) => {
    if (!dragged) return;
    event.preventDefault();
    const target = cardAt(event);
    if (target) moveCard(dragged, target);
  });
  document.addEventListener("dragend", () => {
    dragged = null;
    mark("dragged", null);
    mark("target", null);
  });
}

function setPins(wanted: readonly string[]): void {
  const { ids, answered } = expectPins(wanted);
  void queue(() => act("/v1/order", { ids })).then((answer) => answered(answer !== undefined));
}

function areInOneGroup(one: HTMLElement, other: HTMLElement): boolean {
  return !isOn("grouped") || one.dataset.project === other.dataset.project;
}

/** The nearest card, so that a drop into a gap counts too. None outside the list. */
function cardAt({ clientX: x, clientY: y }: MouseEvent): HTMLElement | undefined {
  const distance = (box: HTMLElement): number => {
    const { top, right, bottom, left } = box.getBoundingClientRect();
    return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
  };
  if (distance(find("#cards")) > 0) return undefined;
  return listedCards().sort((one, other) => distance(one) - distance(other))[0];
}
