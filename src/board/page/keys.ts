import { find } from "./dom.ts";
import { moveCard } from "./reorder.ts";

/**
 * A letter presses the button that names it in `aria-keyshortcuts`, on the selected card or in the
 * header.
 */
export function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    !(target instanceof HTMLElement) ||
    target.matches("input")
  )
    return;
  const card = target.closest<HTMLElement>(".card");
  const button =
    key === "Enter" && target === card ? find("[data-do=focus]", card) : buttonFor(key, card);
  if (button?.checkVisibility()) {
    event.preventDefault();
    if (!event.repeat) button.click();
  } else if (key.startsWith("Arrow")) {
    const next = card ? neighbour(card, key) : document.querySelector<HTMLElement>("#cards .card");
    // Past the last row, the arrows scroll on to the timeline.
    if (!next) return;
    event.preventDefault();
    if (card && event.shiftKey) void moveCard(card, next);
    else next.focus();
  }
}

function buttonFor(key: string, card: HTMLElement | null): HTMLElement | null {
  if (!/^[a-z]$/.test(key)) return null;
  const selector = `[aria-keyshortcuts=${key}]`;
  return card?.querySelector<HTMLElement>(selector) ?? find("nav").querySelector(selector);
}

function neighbour(card: HTMLElement, key: string): HTMLElement | undefined {
  const all = [...(card.parentElement?.children ?? [])] as HTMLElement[];
  const columns = all.filter((other) => other.offsetTop === all[0]?.offsetTop).length;
  const steps: Record<string, number> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -columns,
    ArrowDown: columns,
  };
  return all[all.indexOf(card) + (steps[key] ?? 0)];
}
