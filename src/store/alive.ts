// When Beckon last ran. After a kill nobody can write that down, so while it is busy it moves
// the modification time of an empty file beside the database, which is cheaper than a commit.
import type { Database } from "bun:sqlite";
import { existsSync, statSync, utimesSync, writeFileSync } from "node:fs";

/** The note that holds the last start or stop, for a database that has come without its file. */
export const ALIVE_NOTE = "aliveAt";

export function markAlive(databasePath: string, now: number): void {
  const path = markOf(databasePath);
  try {
    if (!existsSync(path)) writeFileSync(path, "", { mode: 0o600 });
    utimesSync(path, new Date(now), new Date(now));
  } catch {
    // The store reports a folder that cannot be written. Here it only shortens a wait in history.
  }
}

/** 0 if Beckon has never run. */
export function lastAliveAt(database: Database): number {
  const mark = database.filename !== ":memory:" && markOf(database.filename);
  if (mark && existsSync(mark)) return Math.round(statSync(mark).mtimeMs);
  const note = database.query<{ value: string }, [string]>("SELECT value FROM notes WHERE key = ?");
  return Number(note.get(ALIVE_NOTE)?.value) || 0;
}

function markOf(databasePath: string): string {
  return `${databasePath}-alive`;
}
