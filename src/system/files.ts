import * as fs from "node:fs";
import { dirname } from "node:path";

/** Replaces one of Beckon's own files in one step, private to the user. */
export function writePrivate(path: string, content: string | Uint8Array, mode = 0o600): void {
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(draft, content, { mode });
    fs.renameSync(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** The content of a regular file of at most `most` bytes, or null. A pipe in its place is never waited for. */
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
