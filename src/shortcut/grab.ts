// The shape of each desktop's way to take a global key.
import type { Key, Modifier } from "../config/key.ts";
import { Failure } from "../system/errors.ts";

export interface Listener {
  onPress(): void;
  /** The desktop has given the key. `text` names it, if the desktop chose another. */
  onHeld(text?: string): void;
  /** Nothing is wrong, but the key does not work until something else happens. */
  onWaiting(detail: string, remedy?: string): void;
  onFailure(error: unknown): void;
}

export type Release = () => Promise<void>;

export interface Way {
  /** Starts to take the key, and tells the listener how it goes. */
  grab(key: Key, listener: Listener): Release;
  /** For a desktop that keeps the key reserved while Beckon is stopped. */
  forget?(): Promise<void>;
  /** For a desktop where only the user can bind a key: what they have to add. */
  stepByHand?(key: Key): string;
}

export const PURPOSE = "Go to the next agent";

export class Taken extends Failure {
  constructor(key: Key) {
    super(
      `${key.text} is taken by the desktop or another program`,
      'Run `beckon config`, and give "shortcut" another key.',
    );
  }
}

export function maskOf({ modifiers }: Key, bits: Record<Modifier, number>): number {
  return modifiers.reduce((mask, modifier) => mask | bits[modifier], 0);
}

/** The code of a letter or a digit is that of its character, and F1 to F12 are in a row. */
export function keyCode(name: string, codeOfF1: number): number {
  return name.length === 1 ? name.charCodeAt(0) : codeOfF1 + Number(name.slice(1)) - 1;
}

/** The key's name in X11 and Wayland, where a capital letter would need Shift. */
export function symbolOf({ name }: Key): string {
  return name.length === 1 ? name.toLowerCase() : name;
}
