import * as fs from "node:fs";
import { dirname } from "node:path";
import stubborn from "stubborn-fs";
import { decodeText } from "./encoding.ts";

/** Replaces one of Beckon's own files in one step, private to the user. */
export function writePrivate(path: string, content: string | Uint8Array, mode = 0o600): void {
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(draft, content, { mode });
    replaceFile(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/**
 * Windows refuses a rename while another program has the file open, so it is tried for a second.
 */
export function replaceFile(draft: string, path: string): void {
  stubborn.retry.renameSync({ timeout: 1000 })(draft, path);
}

/** The text of a small regular file, or "" where there is none. */
export function readText(path: string, most?: number): string {
  return decodeText(readSmall(path, most) ?? new Uint8Array());
}

/**
 * The content of a regular file of at most `most` bytes, or null. A pipe in its place is never
 * waited for.
 */
export function readSmall(path: string, most = 1 << 20): Buffer | null {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= most ? fs.readFileSync(path) : null;
  } catch {
    return null;
  }
}

export function listFolder(path: string): string[] {
  try {
    return fs.readdirSync(path);
  } catch {
    return [];
  }
}
