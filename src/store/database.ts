import { Database } from "bun:sqlite";
import * as fs from "node:fs";
import { codeOf } from "../system/errors.ts";

/** The format's version is the number of these that have run. A released one never changes. */
const MIGRATIONS = [
  `CREATE TABLE sessions (id TEXT PRIMARY KEY, row TEXT NOT NULL) WITHOUT ROWID;
   CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
   CREATE TABLE transitions (
     at INTEGER NOT NULL, session TEXT NOT NULL, number INTEGER NOT NULL, agent TEXT NOT NULL,
     project TEXT NOT NULL, state TEXT NOT NULL, reason TEXT, caption TEXT);
   CREATE INDEX transitions_by_time ON transitions (at);`,
  `ALTER TABLE transitions ADD COLUMN unread INTEGER NOT NULL DEFAULT 0;
   ALTER TABLE transitions ADD COLUMN name TEXT;
   CREATE INDEX transitions_by_session ON transitions (session, at);`,
];

export class NewerDatabase extends Error {}

export function isCorruption(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? "");
}

/** Opens and migrates the database. A later release's throws NewerDatabase, and is not written. */
export function openDatabase(path: string): Database {
  if (path !== ":memory:") {
    if (fs.existsSync(path)) openToRead(path).close();
    else fs.writeFileSync(path, "", { mode: 0o600 });
  }
  const database = new Database(path, { strict: true });
  try {
    // With NORMAL, a commit survives the death of the process at once, and waits for no disk.
    database.run(`PRAGMA busy_timeout = 200; PRAGMA journal_mode = WAL;
      PRAGMA synchronous = NORMAL; PRAGMA cache_size = -256`);
    if (isDamaged(database))
      throw Object.assign(new Error("its pages are damaged"), { code: "SQLITE_CORRUPT" });
    for (let version = versionOf(database); version < MIGRATIONS.length; version++) {
      database.transaction(() =>
        database.run(`${MIGRATIONS[version]}; PRAGMA user_version = ${version + 1}`),
      )();
    }
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function openToRead(path: string): Database {
  // Apple's SQLite cannot open a WAL database read-only while its -wal file is missing.
  const access = fs.existsSync(`${path}-wal`) ? { readonly: true } : { readwrite: true };
  const database = new Database(path, { ...access, create: false, strict: true });
  try {
    database.run("PRAGMA query_only = ON");
    const version = versionOf(database);
    if (version > MIGRATIONS.length)
      throw new NewerDatabase(
        `its format is ${version}, and this Beckon knows up to ${MIGRATIONS.length}`,
      );
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Moves a damaged database out of the way, and returns its new name. */
export function setAside(path: string): string {
  const aside = `${path}.corrupt-${Date.now()}`;
  for (const suffix of ["", "-wal", "-shm"])
    if (fs.existsSync(path + suffix)) fs.renameSync(path + suffix, aside + suffix);
  return aside;
}

/** Checking the history too would take seconds, so damage there is found when it is used. */
function isDamaged(database: Database): boolean {
  if (versionOf(database) === 0) return false;
  const verdictOn = (table: string): unknown =>
    database.query(`PRAGMA quick_check(${table})`).values()[0]?.[0];
  return ["sessions", "notes"].some((table) => verdictOn(table) !== "ok");
}

function versionOf(database: Database): number {
  return (database.query("PRAGMA user_version").get() as { user_version: number }).user_version;
}
