// Copies of the agents' settings. They are kept in Beckon's private folder, since the folder of the
// file itself may be in the user's dotfiles.
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { beckonPaths } from "../platform/paths.ts";
import { parseJson } from "../system/encoding.ts";
import { readText, writePrivate } from "../system/files.ts";
import { MAX_SETTINGS_BYTES } from "./edit-text.ts";

/** What only `install` can know: whether a file, a folder or an empty list was there before it. */
export interface Receipt {
  /** The file without Beckon, or null if there was none. */
  original: Buffer | null;
  /** The folders that were made for it. */
  created: string[];
  /** The digest of what `install` wrote. */
  written: string;
}

const storedReceipt = z.object({
  original: z.nullable(z.string()),
  created: z.array(z.string()),
  written: z.string(),
});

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
  const text = readText(join(folderFor(file), "receipt.json"), 2 * MAX_SETTINGS_BYTES);
  const { data } = storedReceipt.safeParse(parseJson(text));
  if (!data) return null;
  const original = data.original === null ? null : Buffer.from(data.original, "base64");
  return { ...data, original };
}

export function backupsFolder(): string {
  return join(beckonPaths().home, "backups");
}

function folderFor(file: string): string {
  return join(backupsFolder(), digest(file).slice(0, 12));
}
