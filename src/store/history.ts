import type { Database } from "bun:sqlite";
import { existsSync } from "node:fs";
import type { Transition } from "../sessions/transition.ts";
import { Failure, messageOf } from "../system/errors.ts";
import { openToRead } from "./database.ts";

export const HISTORY_MS = 90 * 86_400_000;

const COLUMNS = "at, session, number, agent, project, state, reason, caption";

/** The transitions since `from`, after the state that each session was in at that time. */
export function transitionsSince(database: Database, from: number): Transition[] {
  const sql = `SELECT ${COLUMNS} FROM transitions
    WHERE at >= ?1 OR (state != 'exited' AND rowid IN (
      SELECT max(rowid) FROM transitions WHERE at < ?1 GROUP BY session))
    ORDER BY at, rowid`;
  return database.query<Transition, [number]>(sql).all(from);
}

/** For when no watcher runs. What was open when it last ran is unknown from then on. */
export function readHistory(path: string, from: number): Transition[] {
  if (!existsSync(path)) return [];
  try {
    using database = openToRead(path);
    const transitions = transitionsSince(database, from);
    const aliveAt = Number(
      database.query<{ value: string }, []>("SELECT value FROM notes WHERE key = 'aliveAt'").get()
        ?.value ?? 0,
    );
    const at = Math.max(aliveAt, transitions.at(-1)?.at ?? 0);
    const open = [...new Map(transitions.map((each) => [each.session, each])).values()].filter(
      ({ state }) => state !== "exited",
    );
    return [
      ...transitions,
      ...open.map(
        (last): Transition => ({ ...last, at, state: "unknown", reason: null, caption: null }),
      ),
    ];
  } catch (error) {
    throw new Failure(
      `Cannot read ${path}: ${messageOf(error)}`,
      "Run `beckon start`, then `beckon doctor`.",
    );
  }
}

export function record(
  database: Database,
  { at, session, number, agent, project, state, reason, caption }: Transition,
): void {
  const insert = database.query(
    `INSERT INTO transitions (${COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
  );
  insert.run(Math.round(at), session, number, agent, project, state, reason, caption);
}

/** The last transition of each stored session. */
export function latestOfStored(database: Database): Transition[] {
  const sql = `SELECT ${COLUMNS} FROM transitions
    WHERE rowid IN (SELECT max(rowid) FROM transitions
      WHERE session IN (SELECT id FROM sessions) GROUP BY session)`;
  return database.query<Transition, []>(sql).all();
}
