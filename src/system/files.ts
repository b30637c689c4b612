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

/** The first line of a file of any size, or "". A link or a pipe is neither followed nor waited for. */
export function readFirstLine(path: string, most = 256 << 10): string {
  let fd: number | undefined;
  try {
    fd = fs.openSync(
      path,
      fs.constants.O_RDONLY | fs.constants.O_NONBLOCK | fs.constants.O_NOFOLLOW,
    );
    const bytes = Buffer.allocUnsafe(most);
    return decodeText(bytes.subarray(0, fs.readSync(fd, bytes))).split("\n", 1)[0] ?? "";
  } catch {
    return "";
  } finally {
    if (fd !== undefined) fs.closeSync(fd);
  }
}

export function listFolder(path: string): string[] {
  try {
    return fs.readdirSync(path);
  } catch {
    return [];
  }
}
