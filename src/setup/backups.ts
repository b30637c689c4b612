// Copies of the agents' settings, in Beckon's private folder and never beside a file that may be in the user's dotfiles.
import { basename, join } from "node:path";
import { beckonPaths } from "../platform/paths.ts";
import { parseJson } from "../system/encoding.ts";
import { readSmall, writePrivate } from "../system/files.ts";
import { MOST_SETTINGS_BYTES } from "./profiles.ts";

/** What only `install` can know: whether a file, a folder or an empty list was there before it. */
export interface Receipt {
  /** The file without Beckon, or null if there was none. */
  original: Buffer | null;
  /** The folders that were made for it. */
  created: string[];
  /** The digest of what `install` wrote. */
  written: string;
}

export function digest(content: Uint8Array | string): string {
  return new Bun.CryptoHasher("sha256").update(content).digest("hex");
}

/** Keeps the file as it was before the latest `install` or `uninstall`. */
export function backUp(file: string, bytes: Uint8Array, before: "install" | "uninstall"): string {
  const path = join(folderFor(file), `before-${before}-${basename(file)}`);
  writePrivate(path, bytes);
  return path;
}

export function writeReceipt(file: string, { original, created, written }: Receipt): void {
  const receipt = { file, created, written, original: original?.toString("base64") ?? null };
  writePrivate(join(folderFor(file), "receipt.json"), `${JSON.stringify(receipt)}\n`);
}

export function readReceipt(file: string): Receipt | null {
  const text =
    readSmall(join(folderFor(file), "receipt.json"), 2 * MOST_SETTINGS_BYTES)?.toString() ?? "";
  const { original, created, written } = Object(parseJson(text)) as Record<string, unknown>;
  if (
    typeof written !== "string" ||
    !Array.isArray(created) ||
    (original !== null && typeof original !== "string")
  )
    return null;
  return {
    original: original === null ? null : Buffer.from(original, "base64"),
    created: created.map(String),
    written,
  };
}

function folderFor(file: string): string {
  return join(beckonPaths().home, "backups", digest(file).slice(0, 12));
}
