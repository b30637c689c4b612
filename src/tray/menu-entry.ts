import type { MenuCommand } from "./view.ts";

export type Dot = "attention" | "done" | "working" | "quiet";

/**
 * A line of the menu. One with neither command nor children is only to be read; one with no label
 * is a separator.
 */
export interface Entry {
  /** Unique among its siblings, and the same for as long as a click on it means the same. */
  key: string;
  label: string;
  command?: MenuCommand;
  children?: Entry[];
  disabled?: boolean;
  checked?: boolean;
  dot?: Dot;
}

export function isEnabled({ command, children, disabled }: Entry): boolean {
  return !disabled && Boolean(command ?? children);
}

export function item(label: string, command: MenuCommand): Entry {
  return { key: JSON.stringify(command), label, command };
}

/** A submenu with nothing in it is left out. */
export function submenu(label: string, children: Entry[], key: string = label): Entry[] {
  return children.length ? [{ key, label, children }] : [];
}

export function separator(before: string): Entry {
  return { key: `before ${before}`, label: "" };
}
