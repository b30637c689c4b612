import { Database } from "bun:sqlite";
import { closeSync, openSync } from "node:fs";
import { codeOf } from "../system/errors.ts";

/** Takes a lock that the system frees however the process ends. Null if another one holds it. */
export function takeLock(path: string): { release(): void } | null {
  closeSync(openSync(path, "a", 0o600));
  // SQLite is the one portable way to an operating system's file lock that Bun offers.
  const database = new Database(path);
  try {
    // A journal on the disk would need room there, and Bun does not allow none at all.
    database.run("PRAGMA busy_timeout = 300; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return { release: () => database.close() };
  } catch (error) {
    database.close();
    if (codeOf(error)?.startsWith("SQLITE_BUSY")) return null;
    throw error;
  }
}
