import type { Database } from "bun:sqlite";
import type * as z from "zod/mini";
import type { Row } from "../sessions/row.ts";
import type { Transition } from "../sessions/transition.ts";
import { parseJson } from "../system/encoding.ts";
import { messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";
import { ALIVE_NOTE, lastAliveAt, markAlive } from "./alive.ts";
import { isCorruption } from "./database.ts";
import { DatabaseFile } from "./database-file.ts";
import {
  dropOld,
  latestOfStored,
  type Relabel,
  record,
  relabel,
  transitionsSince,
} from "./history.ts";
import { rowSchema } from "./row-schema.ts";

const MAX_UNWRITTEN = 50_000;

/** Keeps sessions, notes and history. What cannot be written waits in memory for another try. */
export class Store {
  private readonly file: DatabaseFile;
  private failure: string | null = null;
  private readonly rows = new Map<string, Row | null>();
  private readonly notes = new Map<string, unknown>();
  private transitions: Transition[] = [];
  private relabels: Relabel[] = [];
  /** A digest of each row as it was last written. A row that has not changed is not written. */
  private readonly digests = new Map<string, number | bigint>();
  private replaced = false;

  constructor(
    private readonly path: string,
    private readonly log: Log,
  ) {
    this.file = new DatabaseFile(path, log, () => {
      this.replaced = true;
      this.digests.clear();
    });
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
    return { part: "database", ...(this.file.lastingFault ?? { ok: true, detail: this.path }) };
  }

  /** A row that cannot be read moves to the notes, and the others load without it. */
  loadRows(): Row[] {
    return this.file.database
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
    const found = this.file.database
      .query<{ value: string }, [string]>("SELECT value FROM notes WHERE key = ?")
      .get(key);
    return schema.safeParse(parseJson(found?.value ?? "")).data;
  }

  /** The last transition of each stored session. */
  latest(): Transition[] {
    try {
      return latestOfStored(this.file.database);
    } catch (error) {
      this.file.replaceIfCorrupt(error);
      return [];
    }
  }

  /** It is read from the database as it is iterated, and can be iterated again. */
  history(from: number): Iterable<Transition> {
    return { [Symbol.iterator]: () => this.readHistory(from) };
  }

  /** When Beckon last ran. */
  aliveAt(): number {
    return lastAliveAt(this.file.database);
  }

  /** Notes that Beckon still runs, with no commit. */
  markAlive(now: number): void {
    if (this.file.database.filename !== ":memory:") markAlive(this.path, now);
  }

  /** Notes a start or a stop. */
  putAlive(now: number): void {
    this.putNote(ALIVE_NOTE, now);
    this.markAlive(now);
  }

  /** Null removes the row. */
  putRow(id: string, row: Row | null): void {
    this.rows.set(id, row);
  }

  putNote(key: string, value: unknown): void {
    this.notes.set(key, value);
  }

  putTransition(transition: Transition): void {
    if (this.transitions.length < MAX_UNWRITTEN) this.transitions.push(transition);
  }

  /** Whether an empty database took over since the last call. All rows must then be put again. */
  takeReplaced(): boolean {
    const { replaced } = this;
    this.replaced = false;
    return replaced;
  }

  putRelabel(change: Relabel): void {
    this.relabels.push(change);
  }

  flush(): void {
    const rows = this.changedRows();
    if (rows.length + this.notes.size + this.transitions.length + this.relabels.length === 0)
      return;
    const written = this.write((database) => {
      for (const { id, json } of rows) {
        if (json) database.query("REPLACE INTO sessions VALUES (?, ?)").run(id, json);
        else database.query("DELETE FROM sessions WHERE id = ?").run(id);
      }
      for (const [key, value] of this.notes)
        database.query("REPLACE INTO notes VALUES (?, ?)").run(key, JSON.stringify(value));
      for (const transition of this.transitions) record(database, transition);
      for (const change of this.relabels) relabel(database, change);
    });
    if (!written) return;
    for (const { id, json } of rows) {
      if (json) this.digests.set(id, Bun.hash(json));
      else this.digests.delete(id);
    }
    this.rows.clear();
    this.notes.clear();
    this.transitions = [];
    this.relabels = [];
  }

  /** Deletes a little of the history that is too old, and returns whether there is more. */
  prune(now: number): boolean {
    let hasMore = false;
    // An empty transaction would succeed on a full disk, and be taken for its recovery.
    if (this.failing) return hasMore;
    this.write((database) => {
      hasMore = dropOld(database, now);
    });
    return hasMore;
  }

  close(): void {
    this.flush();
    this.file.database.close();
  }

  /** The waiting rows that differ from what is stored. The others stop waiting. */
  private changedRows(): { id: string; json: string | null }[] {
    return [...this.rows].flatMap(([id, row]) => {
      const json = row && JSON.stringify(row);
      if (!json || Bun.hash(json) !== this.digests.get(id)) return { id, json };
      this.rows.delete(id);
      return [];
    });
  }

  private *readHistory(from: number): Generator<Transition> {
    this.flush();
    const unwritten = this.transitions.filter(({ at }) => at >= from);
    try {
      yield* transitionsSince(this.file.database, from);
    } catch (error) {
      this.file.replaceIfCorrupt(error);
    }
    yield* unwritten;
  }

  private write(work: (database: Database) => void): boolean {
    const { database } = this.file;
    try {
      database.query("BEGIN").run();
      work(database);
      database.query("COMMIT").run();
      if (this.failure) this.log("The database can be written again.");
      this.failure = null;
      return true;
    } catch (error) {
      if (isCorruption(error)) {
        this.file.replaceIfCorrupt(error);
        return false;
      }
      if (database.inTransaction) database.run("ROLLBACK");
      this.failure = `Cannot write ${this.path}: ${messageOf(error)}`;
      this.log(this.failure);
      return false;
    }
  }
}
