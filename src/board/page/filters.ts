// Which cards are shown, and how.
import type { Card } from "./card.ts";
import { find } from "./dom.ts";

/** More cards than this fit on no screen, so the board opens compact unless the user has chosen. */
const MAX_FULL_CARDS = 24;
const search = find<HTMLInputElement>("#search");

const SWITCHES = ["grouped", "compact", "needs-you"] as const;

export function enableFilters(onChange: () => void): void {
  for (const name of SWITCHES) {
    const toggle = find(`#${name}`);
    toggle.ariaPressed = localStorage.getItem(`beckon-${name}`) ?? "false";
    toggle.addEventListener("click", () => {
      toggle.ariaPressed = String(!isOn(name));
      // A board that opened with cards left out would mislead.
      if (name !== "needs-you") localStorage.setItem(`beckon-${name}`, toggle.ariaPressed);
      onChange();
    });
  }
  search.addEventListener("input", onChange);
}

export function chooseFirstView(sessions: number): void {
  if (localStorage.getItem("beckon-compact") === null)
    find("#compact").ariaPressed = String(sessions > MAX_FULL_CARDS);
}

export function isOn(name: (typeof SWITCHES)[number]): boolean {
  return find(`#${name}`).ariaPressed === "true";
}

export function isSearching(): boolean {
  return search.value.trim() !== "";
}

/** Each word that was typed has to be on the card, or in its folder's path. */
export function isWanted(card: Card): boolean {
  if (isOn("needs-you") && !card.session.needsAttention) return false;
  if (!isSearching()) return true;
  const text = folded(card.words);
  return folded(search.value)
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function folded(text: string): string {
  return text.normalize().toLowerCase();
}
