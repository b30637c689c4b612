// The one menu that every card's "More" and "Snooze for" open. It is no <select>, which chooses on
// an arrow or a letter.
import { button, element, find } from "./dom.ts";

export interface Choice {
  label: string;
  choose(): void;
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };
const menu = find("#menu");

menu.addEventListener("keydown", (event) => {
  // The board's own letters must not act behind the menu.
  event.stopPropagation();
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const items = [...menu.querySelectorAll("button")];
  const place = items.findIndex((item) => item.matches(":focus"));
  items.at(place < 0 ? Math.min(step, 0) : (place + step) % items.length)?.focus();
});
menu.addEventListener("focusout", ({ relatedTarget }) => {
  const next = relatedTarget instanceof Element ? relatedTarget : null;
  if (next && !next.closest("#menu, [popovertarget]")) queueMicrotask(() => menu.hidePopover());
});

/** Fills the menu and puts it at its button, whose `popovertarget` then shows it. */
export function offer(opener: HTMLElement, heading: string, choices: readonly Choice[]): void {
  const items = choices.map(({ label, choose }) =>
    Object.assign(
      button(label, () => {
        menu.hidePopover();
        choose();
      }),
      { role: "menuitem" },
    ),
  );
  menu.replaceChildren(element("p", "", element("bdi", "", heading)), ...items);
  const { top, right, bottom, left } = opener.getBoundingClientRect();
  const { clientWidth: width, clientHeight: height } = document.documentElement;
  // It opens towards the middle of the window, where there is room.
  const [isLow, isRight] = [top > height / 2, left > width / 2];
  menu.style.inset = [
    isLow ? "auto" : `${bottom}px`,
    isRight ? `${width - right}px` : "auto",
    isLow ? `${height - top}px` : "auto",
    isRight ? "auto" : `${left}px`,
  ].join(" ");
}
