// The outline of a settings file is its layout with the user's words taken out. It lets `uninstall`
// give back the exact bytes, though Beckon keeps no copy of a key: the words come from the file.
import { SETUPS } from "../agents/catalog.ts";
import { decodeText } from "../system/encoding.ts";
import { editText } from "./edit-text.ts";

const WORD = /[^\s{}[\],:"]+/g;
/** Stands for one of the user's words. */
const GAP = "_";
/** Taking the hooks out leaves `"version": 1` behind, in a file that `install` gave it to. */
const LEFT_BEHIND = ["version", "1"];
/** Taking the hooks out also takes these, where they named an empty list or table of the user's. */
const TAKEN_ALONG = [
  "hooks",
  "beckon",
  ...SETUPS.flatMap(({ hooks }) => (hooks && "events" in hooks ? hooks.events : [])),
];

export function outlineOf(original: Uint8Array): string {
  const ownWords = new Set([...LEFT_BEHIND, ...TAKEN_ALONG]);
  return decodeText(original).replace(WORD, (word) => (ownWords.has(word) ? word : GAP));
}

/** Fills the outline with the user's words from `source`, and saves it in that file's encoding. */
export function fillOutline(outline: string, source: Uint8Array): Buffer {
  const ownWords = new Set([...LEFT_BEHIND, ...(outline.match(WORD) ?? [])]);
  ownWords.delete(GAP);
  return editText(source, (text) => {
    const words = (text.match(WORD) ?? []).filter((word) => !ownWords.has(word)).values();
    return outline.replaceAll(GAP, () => words.next().value ?? "");
  });
}
