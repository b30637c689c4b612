// What `install` remembers of each file that it wrote. A host's file is named `HOST:PATH`.
import { existsSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { beckonPaths } from "../platform/paths.ts";
import { parseJson } from "../system/encoding.ts";
import { listFolder, readSmall, readText, writePrivate } from "../system/files.ts";
import { MAX_SETTINGS_BYTES } from "./edit-text.ts";
import { fillOutline, outlineOf } from "./outline.ts";

const RECEIPT_FILE = "receipt.json";

const receiptSchema = z.object({
  file: z.string(),
  /** The folders that were made for the file. */
  created: z.array(z.string()),
  /** The digest of what `install` wrote. */
  written: z.string(),
  /** The file without Beckon, or null if there was none. */
  original: z.nullable(z.object({ outline: z.string(), digest: z.string() })),
});
type Receipt = z.infer<typeof receiptSchema>;

/** Version 0.1.0 kept the whole file, in base64. */
const oldReceiptSchema = z.extend(receiptSchema, { original: z.string() });

export interface Install {
  /** The file without Beckon, or null if there was none. */
  original: Uint8Array | null;
  written: Uint8Array;
  /** The folders that were made for it. */
  created?: string[];
}

export function writeReceipt(file: string, { original, written, created = [] }: Install): void {
  save({ file, created, written: digest(written), original: original && describe(original) });
}

/**
 * The file as it was before `install`, or null if there was none. `stripped` is `current` with the
 * hooks taken out, which is the answer for a file that someone has edited since.
 */
export function originalOf(file: string, current: Buffer, stripped: Buffer | null): Buffer | null {
  const receipt = readReceipt(folderFor(file));
  if (receipt?.written !== digest(current)) return stripped;
  if (!receipt.original || !stripped) return null;
  const original = fillOutline(receipt.original.outline, stripped);
  return digest(original) === receipt.original.digest ? original : stripped;
}

export function createdFolders(file: string): string[] {
  return readReceipt(folderFor(file))?.created ?? [];
}

export function forgetReceipt(file: string): void {
  rmSync(folderFor(file), { recursive: true, force: true });
}

export function forgetReceiptsOf(host: string): void {
  for (const receipt of receiptFolders().map(readReceipt))
    if (receipt?.file.startsWith(`${host}:/`)) forgetReceipt(receipt.file);
}

/** Where a file is copied to for as long as it is being overwritten. */
export function backupPath(file: string): string {
  return join(folderFor(file), `backup-${basename(file)}`);
}

/** Where a file of the user's waits while one of Beckon's own has its name. */
export function asidePath(file: string): string {
  return `${file}.before-beckon`;
}

/** Rewrites the receipts of version 0.1.0 and deletes its backups, since both hold keys. */
export function convertOldReceipts(): void {
  for (const folder of receiptFolders()) {
    const old = oldReceiptSchema.safeParse(storedIn(folder)).data;
    const isDisplaced = old && basename(old.file).startsWith("beckon.");
    if (isDisplaced) rescue(old, folder);
    if (old) save(converted(old));
    for (const name of listFolder(folder))
      if (/^before-(un)?install-/.test(name)) rmSync(join(folder, name));
  }
}

/** Beckon's own file took the place of the user's, so the old receipt has the only copy. */
function rescue({ file, written, original }: z.infer<typeof oldReceiptSchema>, folder: string) {
  const bytes = Buffer.from(original, "base64");
  const current = readSmall(file);
  if (current?.equals(bytes)) return;
  const isInPlace = current && digest(current) === written && !existsSync(asidePath(file));
  writePrivate(asidePath(isInPlace ? file : join(folder, "..", basename(file))), bytes);
}

function readReceipt(folder: string): Receipt | undefined {
  const stored = storedIn(folder);
  const old = oldReceiptSchema.safeParse(stored).data;
  return old ? converted(old) : receiptSchema.safeParse(stored).data;
}

function converted(old: z.infer<typeof oldReceiptSchema>): Receipt {
  return { ...old, original: describe(Buffer.from(old.original, "base64")) };
}

function describe(original: Uint8Array): Receipt["original"] {
  return { outline: outlineOf(original), digest: digest(original) };
}

function storedIn(folder: string): unknown {
  return parseJson(readText(join(folder, RECEIPT_FILE), 2 * MAX_SETTINGS_BYTES));
}

function save(receipt: Receipt): void {
  writePrivate(join(folderFor(receipt.file), RECEIPT_FILE), `${JSON.stringify(receipt)}\n`);
}

function receiptFolders(): string[] {
  return listFolder(receiptsRoot()).map((name) => join(receiptsRoot(), name));
}

function folderFor(file: string): string {
  return join(receiptsRoot(), digest(file).slice(0, 12));
}

function receiptsRoot(): string {
  return join(beckonPaths().home, "backups");
}

function digest(content: Uint8Array | string): string {
  return new Bun.CryptoHasher("sha256").update(content).digest("hex");
}
