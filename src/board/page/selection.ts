// The selected card is the one that has the keyboard's focus.
import { find } from "./dom.ts";

let actedOn: { card: HTMLElement; place: number; follow: boolean } | null = null;

export function listedCards(): HTMLElement[] {
  return [...find("#cards").querySelectorAll<HTMLElement>(".card")];
}

/**
 * Call this when a key acts on a card. If the card moves for it, the selection either follows it,
 * or stays in its place on the next card, so that the user can work down the list.
 */
export function beforeCardMoves(card: HTMLElement, follow: boolean): void {
  actedOn = { card, place: listedCards().indexOf(card), follow };
}

/** Call this once the cards are in their new order, with those whose session has changed. */
export function afterCardsMoved(changed: ReadonlySet<HTMLElement>): void {
  if (!actedOn || !changed.has(actedOn.card)) return;
  const { card, place, follow } = actedOn;
  actedOn = null;
  if (document.activeElement !== card) return;
  if (follow) card.scrollIntoView({ block: "nearest" });
  else listedCards()[place]?.focus();
}

/**
 * Runs what moves the cards. If the selected card leaves the screen for it, the page follows. After
 * a click on one of its buttons the page stays, and no card is selected.
 */
export function keepSelectionInSight(move: () => void): void {
  const selected = document.activeElement?.closest<HTMLElement>(".card");
  const [wasInSight, top] = [isInSight(selected), selected?.offsetTop];
  move();
  const focused = document.activeElement;
  const card = focused?.closest<HTMLElement>(".card");
  if (!wasInSight || !card || !(focused instanceof HTMLElement)) return;
  if (card.offsetTop === top) return;
  if (focused.matches(".card, :focus-visible")) card.scrollIntoView({ block: "nearest" });
  else if (!isInSight(card)) focused.blur();
}

function isInSight(card: Element | null | undefined): boolean {
  const box = card?.getBoundingClientRect();
  return !!box && box.bottom > find("header").offsetHeight && box.top < innerHeight;
}

/** The card that an arrow key leads to. Groups leave rows partly empty, so rows go by position. */
export function neighbour(card: HTMLElement, key: string): HTMLElement | undefined {
  const all = [...(card.parentElement?.querySelectorAll<HTMLElement>(".card") ?? [])];
  const place = all.indexOf(card);
  if (key === "ArrowLeft") return all[place - 1];
  if (key === "ArrowRight") return all[place + 1];
  const ahead = key === "ArrowDown" ? all.slice(place) : all.slice(0, place).reverse();
  const nextTop = ahead.find(({ offsetTop }) => offsetTop !== card.offsetTop)?.offsetTop;
  const distance = (other: HTMLElement): number => Math.abs(other.offsetLeft - card.offsetLeft);
  const nextRow = ahead.filter(({ offsetTop }) => offsetTop === nextTop);
  return nextRow.sort((one, other) => distance(one) - distance(other))[0];
}
