// Keeps the cards still while the pointer is at work on them, so that it hits the one that it meant.
import { find } from "./dom.ts";

/** A pointer that has not moved for this long only rests there, and holds nothing. */
const REST_MS = 1500;
/** A second tap or click may still come in this time. */
const AFTER_LEAVING_MS = 500;
/** A click this soon after a card has slid under the pointer was meant for the one before. */
const REACTION_MS = 400;

export const hold = {
  /** No card changes its place. */
  order: false,
  /** No card changes at all, since another height would move the rest: a press or a drag. */
  all: false,
};

let timer: number | undefined;
let pointer: { clientX: number; clientY: number } | null = null;
let slidAt = Number.NEGATIVE_INFINITY;
let onRelease = (): void => {};

export function holdUnderPointer(redraw: () => void): void {
  onRelease = redraw;
  const area = find("#sessions");
  let isDragging = false;
  const letGo = (): void => {
    if (!hold.all || isDragging) return;
    hold.all = false;
    holdFor(REST_MS);
    // The click is still to come, on the card as it was.
    setTimeout(redraw);
  };
  area.addEventListener("pointermove", (event) => {
    [pointer, slidAt] = [event, Number.NEGATIVE_INFINITY];
    if (event.buttons === 0) letGo();
    holdFor(REST_MS);
  });
  area.addEventListener("pointerdown", ({ button }) => {
    hold.all = button === 0;
  });
  area.addEventListener("pointerleave", () => {
    pointer = null;
    holdFor(AFTER_LEAVING_MS);
  });
  area.addEventListener("dragstart", () => {
    isDragging = true;
  });
  document.addEventListener("dragend", () => {
    isDragging = false;
    release();
  });
  for (const end of ["pointerup", "pointercancel", "contextmenu"])
    document.addEventListener(end, letGo);
  area.addEventListener("click", dropIfMisaimed, { capture: true });
  document.addEventListener("keydown", () => hold.order && !hold.all && release(), {
    capture: true,
  });
}

export function release(): void {
  clearTimeout(timer);
  Object.assign(hold, { order: false, all: false });
  onRelease();
}

/** Runs what moves the cards, and notes whether another one has come under a resting pointer. */
export function watchPointerDuring(move: () => void): void {
  const cardUnder = () =>
    pointer && document.elementFromPoint(pointer.clientX, pointer.clientY)?.closest(".card");
  const before = cardUnder();
  move();
  if (cardUnder() !== before) slidAt = performance.now();
}

function holdFor(ms: number): void {
  hold.order = true;
  clearTimeout(timer);
  timer = setTimeout(() => hold.all || release(), ms);
}

function dropIfMisaimed(event: MouseEvent): void {
  const byPointer = event.detail > 0;
  if (!byPointer || performance.now() - slidAt >= REACTION_MS) return;
  event.stopPropagation();
  event.preventDefault();
}
