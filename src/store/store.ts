import type { Database } from "bun:sqlite";
import type * as z from "zod/mini";
import type { Row } from "../sessions/row.ts";
import type { Transition } from "../sessions/transition.ts";
import { parseJson } from "../system/encoding.ts";
import { messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";
import { isCorruption, NewerDatabase, openDatabase, setAside } from "./database.ts";
import { HISTORY_MS, latestOfStored, record, transitionsSince } from "./history.ts";
import { rowSchema } from "./row-schema.ts";

const MOST_UNWRITTEN = 50_000;

/** Keeps sessions, notes and history. What cannot be written waits in memory for another try. */
export class Store {
  private database: Database;
  /** A fault that stands until Beckon is restarted. */
  private lastingFault: Omit<Health, "part"> | null = null;
  private failure: string | null = null;
  private readonly rows = new Map<string, Row | null>();
  private readonly notes = new Map<string, unknown>();
  private transitions: Transition[] = [];
  private replaced = false;

  constructor(
    private readonly path: string,
    private readonly log: Log,
  ) {
    this.database = this.open();
  }

  get failing(): boolean {
    return this.failure !== null;
  }

  health(): Health {
    if (this.failure)
      return {
        part: "database",
        ok: false,
        detail: this.failure,
        remedy: "Free some disk space. Beckon keeps all in memory and writes it then.",
      };
    return { part: "database", ...(this.lastingFault ?? { ok: true, detail: this.path }) };
  }

  /** A row that cannot be read moves to the notes, and the others load without it. */
  loadRows(): Row[] {
    return this.database
      .query<{ id: string; row: string }, []>("SELECT id, row FROM sessions")
      .all()
      .flatMap(({ id, row }) => {
        const parsed = rowSchema.safeParse(parseJson(row));
        if (parsed.success) return parsed.data;
        const field = parsed.error.issues[0]?.path.join(".") || "its JSON";
        const key = `damaged-session:${id}`;
        this.log(`A stored session is damaged in ${field}. It is set aside as the note "${key}".`);
        this.putNote(key, row);
        this.putRow(id, null);
        return [];
      });
  }

  loadNote<T>(key: string, schema: z.ZodMiniType<T>): T | undefined {
    const found = this.database
      .query<{ value: string }, [string]>("SELECT value FROM notes WHERE key = ?")
      .get(key);
    return schema.safeParse(parseJson(found?.value ?? "")).data;
  }

  latest(): Transition[] {
    return latestOfStored(this.database);
  }

  history(from: number): Transition[] {
    this.flush();
    return [
      ...transitionsSince(this.database, from),
      ...this.transitions.filter(({ at }) => at >= from),
    ];
  }

  /** Null removes the row. */
  putRow(id: string, row: Row | null): void {
    this.rows.set(id, row);
  }

  putNote(key: string, value: unknown): void {
    this.notes.set(key, value);
  }

  putTransition(transition: Transition): void {
    if (this.transitions.length < MOST_UNWRITTEN) this.transitions.push(transition);
  }

  /** Whether an empty database took over since the last call. All rows must then be put again. */
  takeReplaced(): boolean {
    const { replaced } = this;
    this.replaced = false;
    return replaced;
  }

  flush(): void {
    if (this.rows.size + this.notes.size + this.transitions.length === 0) return;
    const written = this.write((database) => {
      for (const [id, row] of this.rows) {
        if (row) database.query("REPLACE INTO sessions VALUES (?, ?)").run(id, JSON.stringify(row));
        else database.query("DELETE FROM sessions WHERE id = ?").run(id);
      }
      for (const [key, value] of this.notes)
        database.query("REPLACE INTO notes VALUES (?, ?)").run(key, JSON.stringify(value));
      for (const transition of this.transitions) record(database, transition);
    });
    if (!written) return;
    this.rows.clear();
    this.notes.clear();
    this.transitions = [];
  }

  prune(now: number): void {
    this.write((database) =>
      database.query("DELETE FROM transitions WHERE at < ?").run(now - HISTORY_MS),
    );
  }

  close(): void {
    this.flush();
    this.database.close();
  }

  private write(work: (database: Database) => void): boolean {
    const { database } = this;
    try {
      database.query("BEGIN").run();
      work(database);
      database.query("COMMIT").run();
      if (this.failure) this.log("The database can be written again.");
      this.failure = null;
      return true;
    } catch (error) {
      if (isCorruption(error)) {
        database.close();
        this.database = this.replace(error);
        return false;
      }
      if (database.inTransaction) database.run("ROLLBACK");
      this.failure = `Cannot write ${this.path}: ${messageOf(error)}`;
      this.log(this.failure);
      return false;
    }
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
      this.replaced = true;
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
        : "Free some disk space or mend the folder's permissions, then restart Beckon.",
    );
    return openDatabase(":memory:");
  }

  private noteLastingFault(detail: string, remedy: string): void {
    this.lastingFault = { ok: false, detail, remedy };
    this.log(`${detail}. ${remedy}`);
  }
}
