import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { holdsTooManyValues } from "./json-size.ts";

/** UTF-8, or what a byte order mark says. The mark is not part of the text. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** The value, or undefined for anything that is not JSON or holds too many values. */
export function parseJson(text: string): unknown {
  if (holdsTooManyValues(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
