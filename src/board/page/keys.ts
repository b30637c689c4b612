import { find } from "./dom.ts";
import { moveCard } from "./reorder.ts";
import { beforeCardMoves, listedCards, neighbour } from "./selection.ts";
import { closeToast, toast } from "./toast.ts";

/**
 * A letter presses the button that names it in `aria-keyshortcuts`, on the selected card or
 * outside the cards.
 */
export function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (modified || !(target instanceof HTMLElement)) return;
  const leavesSearch = target.id === "search" && (key === "Enter" || key === "ArrowDown");
  if (leavesSearch || key === "/") {
    if (!leavesSearch && target.matches("input")) return;
    event.preventDefault();
    (leavesSearch ? listedCards()[0] : find("#search"))?.focus();
    return;
  }
  if (target.matches("input")) return;
  if (key === "Escape") closeToast();

  const card = target.closest<HTMLElement>(".card");
  const goesToCard = key === "Enter" && target === card;
  const button = goesToCard ? find("[data-do=focus]", card) : buttonFor(key, card);
  if (button?.checkVisibility()) {
    event.preventDefault();
    if (event.repeat) return;
    if (card?.contains(button)) beforeCardMoves(card, button.dataset.do === "pin");
    button.click();
  } else if (key === "d" && card?.dataset.state === "blocked") {
    toast("A request counts until it is answered. Press Enter to go there, or s to snooze it.");
  } else if (key.startsWith("Arrow")) {
    const next = card ? neighbour(card, key) : listedCards()[0];
    // Past the last row, the arrows scroll on to the timeline.
    if (!next) return;
    event.preventDefault();
    if (card && event.shiftKey) moveCard(card, next);
    else next.focus();
  }
}

function buttonFor(key: string, card: HTMLElement | null): HTMLElement | null {
  if (!/^[a-z]$/.test(key)) return null;
  const selector = `button[aria-keyshortcuts=${key}]`;
  return (
    card?.querySelector<HTMLElement>(selector) ?? document.querySelector(`${selector}:not(.card *)`)
  );
}
