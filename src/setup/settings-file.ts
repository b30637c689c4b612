// Reads and replaces another program's file, and leaves its link, mode and owner as they are.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import type { Disk } from "../system/disk.ts";
import { Failure, messageOf } from "../system/errors.ts";
import { replaceFile, writePrivate } from "../system/files.ts";
import { MAX_SETTINGS_BYTES } from "./edit-text.ts";
import { backupPath } from "./receipts.ts";

/** A write that failed halfway and could not be undone. */
export class PartlyWritten extends Failure {}

export const localDisk: Disk = {
  join,
  read: readSettings,
  realPath: (path) => fs.realpathSync(path),
};

/** Null for a missing file. */
export function readSettings(path: string): Buffer | null {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats && fs.lstatSync(path, { throwIfNoEntry: false }))
    throw new Failure("it is a link to a file that does not exist");
  if (!stats) return null;
  if (!stats.isFile()) throw new Failure("it is not a regular file");
  if (stats.size > MAX_SETTINGS_BYTES)
    throw new Failure(`it is larger than ${MAX_SETTINGS_BYTES >> 20} MB`);
  return fs.readFileSync(path);
}

/** A read-only mode is the user's wish, although a rename or root could get past it. */
export function isReadOnly(path: string): boolean {
  if (!fs.existsSync(path)) return false;
  try {
    const real = fs.realpathSync(path);
    for (const needed of [real, dirname(real)]) fs.accessSync(needed, fs.constants.W_OK);
    return (fs.statSync(real).mode & 0o222) === 0;
  } catch {
    return true;
  }
}

export function writeSettings(path: string, bytes: Uint8Array): void {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  const real = stats ? fs.realpathSync(path) : path;
  // A rename would part a hard link from its other names.
  if (stats && stats.nlink > 1) writeInPlace(real, bytes, backupPath(path));
  else writeByRename(real, bytes, stats);
}

function writeByRename(real: string, bytes: Uint8Array, stats: fs.Stats | undefined): void {
  fs.mkdirSync(dirname(real), { recursive: true });
  const draft = `${real}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(draft, bytes, { mode: 0o600, flush: true });
    if (stats && process.getuid?.() === 0) fs.chownSync(draft, stats.uid, stats.gid);
    if (stats) fs.chmodSync(draft, stats.mode);
    replaceFile(draft, real);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/**
 * The file is first made long enough, with blank lines, so that a full disk is met while all the
 * old bytes are still there. Some file systems need room even to overwrite, so any failure is
 * undone. The backup may hold keys, so it stays only if the file is left damaged.
 */
function writeInPlace(path: string, bytes: Uint8Array, backup: string): void {
  const old = fs.readFileSync(path);
  writePrivate(backup, old);
  const overwrite = (content: Uint8Array) => {
    fs.writeFileSync(path, content, { flag: "r+", flush: true });
    fs.truncateSync(path, content.length);
  };
  try {
    const growth = Buffer.alloc(Math.max(0, bytes.length - old.length), "\n");
    fs.appendFileSync(path, growth, { flush: true });
    overwrite(bytes);
  } catch (error) {
    try {
      fs.truncateSync(path, old.length);
      overwrite(old);
    } catch {
      // The bytes that could not be written back may be just those that were never overwritten.
    }
    if (!fs.readFileSync(path).equals(old))
      throw new PartlyWritten(messageOf(error), `Make room, then copy it back from ${backup}.`);
    fs.rmSync(backup);
    throw error;
  }
  fs.rmSync(backup);
}

/** The folders that writing `path` would create, the deepest first. */
export function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return folder === path || fs.existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

export function removeIfEmpty(folders: readonly string[]): void {
  for (const folder of folders) {
    try {
      fs.rmdirSync(folder);
    } catch {
      // The agent has put files of its own there.
    }
  }
}

export function sameBytes(a: Uint8Array | null, b: Uint8Array | null): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}
