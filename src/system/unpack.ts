import { readFileSync } from "node:fs";
import { readSmall, writePrivate } from "./files.ts";

/**
 * Other programs cannot see inside a single-file build, so what they must run or read is written
 * out, unless it is there.
 */
export function unpack(source: string | Uint8Array, path: string): string {
  const content = typeof source === "string" ? readFileSync(source) : source;
  if (!readSmall(path, content.length)?.equals(content)) writePrivate(path, content, 0o700);
  return path;
}
