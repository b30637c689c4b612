// systray2 cannot add, remove or move an item, so the menu is laid into slots that exist from the
// helper's start.
import { ROWS } from "./menu.ts";
import { LINES } from "./menu-actions.ts";
import type { Entry } from "./menu-entry.ts";

/** A plain item, a separator, or a submenu with its slots. */
export type Slot = "item" | "separator" | Slot[];

/** An entry in its slot; null leaves the slot hidden. */
export interface Placed {
  slot: Slot;
  entry: Entry | null;
  children: Placed[];
}

const times = (count: number, slot: Slot = "item"): Slot[] =>
  Array.from({ length: count }, () => slot);

/** Room for any menu, for helpers that can hide the slots that are not in use. */
export const POOL: Slot[] = [
  ...times(2),
  "separator",
  ...times(ROWS.top),
  ...times(2, times(ROWS.nested + 1)),
  ...times(1),
  "separator",
  ...times(2, times(LINES.waiting + 1)),
  ...times(1),
  [...times(ROWS.managed, times(LINES.session)), ...times(LINES.rules)],
  times(ROWS.more),
  ...times(5),
];

/** The slots of exactly this menu. */
export function shapeOf(menu: Entry[]): Slot[] {
  return menu.map(({ label, children }) =>
    children ? shapeOf(children) : label ? "item" : "separator",
  );
}

/** Gives each entry the next slot of its kind, or null if they run out. */
export function place(menu: Entry[], slots: Slot[]): Placed[] | null {
  const placed: Placed[] = [];
  let next = 0;
  for (const slot of slots) {
    const candidate = menu[next];
    const entry = candidate && fits(candidate, slot) ? candidate : null;
    const children = Array.isArray(slot) ? place(entry?.children ?? [], slot) : [];
    if (!children) return null;
    if (entry) next++;
    placed.push({ slot, entry, children });
  }
  return next === menu.length ? placed : null;
}

export function flatten(placed: Placed[]): Placed[] {
  return placed.flatMap((one) => [one, ...flatten(one.children)]);
}

function fits({ label, children }: Entry, slot: Slot): boolean {
  if (children) return Array.isArray(slot) && place(children, slot) !== null;
  return slot === (label ? "item" : "separator");
}
