import type { Database } from "bun:sqlite";
import { messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";
import { isCorruption, NewerDatabase, openDatabase, setAside } from "./database.ts";

/** Always has a database: the file's, a new one in place of a corrupt one, or one in memory. */
export class DatabaseFile {
  database: Database;
  /** A fault that stands until Beckon is restarted. */
  lastingFault: Omit<Health, "part"> | null = null;

  constructor(
    private readonly path: string,
    private readonly log: Log,
    private readonly onReplaced: () => void,
  ) {
    this.database = this.open();
  }

  /** Any other error is thrown again. */
  replaceIfCorrupt(error: unknown): void {
    if (!isCorruption(error)) throw error;
    this.database.close();
    this.database = this.replace(error);
  }

  private open(): Database {
    try {
      return openDatabase(this.path);
    } catch (error) {
      return isCorruption(error) ? this.replace(error) : this.inMemory(error);
    }
  }

  private replace(damage: unknown): Database {
    try {
      const aside = setAside(this.path);
      this.onReplaced();
      this.noteLastingFault(
        `The database was corrupt (${messageOf(damage)}) and is set aside as ${aside}`,
        "A new one is in use. Delete the old one, or try `sqlite3 .recover` on it.",
      );
      return openDatabase(this.path);
    } catch (error) {
      return this.inMemory(error);
    }
  }

  private inMemory(error: unknown): Database {
    const newer = error instanceof NewerDatabase;
    const fault = newer ? "is from a newer Beckon and is left untouched" : "cannot be opened";
    const detail = `${this.path} ${fault}: ${messageOf(error)}. Nothing is kept over a restart`;
    this.noteLastingFault(
      detail,
      newer
        ? "Upgrade Beckon."
        : "Free some disk space or fix the folder's permissions, then restart Beckon.",
    );
    return openDatabase(":memory:");
  }

  private noteLastingFault(detail: string, remedy: string): void {
    this.lastingFault = { ok: false, detail, remedy };
    this.log(`${detail}. ${remedy}`);
  }
}
