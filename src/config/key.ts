import * as z from "zod/mini";

const MODIFIERS = ["Ctrl", "Alt", "Shift", "Super"] as const;
export type Modifier = (typeof MODIFIERS)[number];

/** A key with the modifiers that are held down for it. */
export interface Key {
  modifiers: Modifier[];
  /** "A" to "Z", "0" to "9", or "F1" to "F12". */
  name: string;
  /** As messages spell it: "Ctrl+Alt+B". */
  text: string;
}

const SPELLINGS: Record<Modifier, RegExp> = {
  Ctrl: /^(CTRL|CONTROL)$/,
  Alt: /^(ALT|OPTION)$/,
  Shift: /^SHIFT$/,
  Super: /^(SUPER|META|WIN|CMD|COMMAND)$/,
};
const EXPECTED =
  'expected null or a key such as "Ctrl+Alt+B": Ctrl, Alt or Super, with Shift if you like, ' +
  "then a letter, a digit or F1 to F12";

export const keySchema = z
  .string({ error: EXPECTED })
  .check(z.refine((text) => parseKey(text) !== null, EXPECTED));

/** Null for what is no key, and for a key that typing needs. */
export function parseKey(written: string): Key | null {
  const words = written.split("+").map((word) => word.trim().toUpperCase());
  const name = words.pop() ?? "";
  const modifiers = MODIFIERS.filter((each) => words.some((word) => SPELLINGS[each].test(word)));
  const isKey = /^([A-Z\d]|F[1-9]|F1[0-2])$/.test(name) && modifiers.length === words.length;
  const isForTyping = modifiers.every((modifier) => modifier === "Shift");
  return isKey && !isForTyping ? { modifiers, name, text: [...modifiers, name].join("+") } : null;
}
