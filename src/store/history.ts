import type { Database } from "bun:sqlite";
import type { Transition } from "../sessions/transition.ts";

const HISTORY_MS = 90 * 86_400_000;
/** No one statement reads or deletes more rows than these, so that a hook never waits long. */
const MAX_ROWS = { read: 200, deleted: 1000 };

const COLUMNS = "at, session, number, agent, project, state, reason, caption, unread, name";

type Stored = Omit<Transition, "unread"> & { unread: number };

/**
 * The transitions since `from`, by time. Before each session's first comes the one that says which
 * state it was in at `from`. They are read a page at a time, as they are asked for.
 */
export function* transitionsSince(database: Database, from: number): Generator<Transition> {
  const lastBefore = database.query<Stored, [string, number]>(
    `SELECT ${COLUMNS} FROM transitions WHERE session = ? AND at < ?
     ORDER BY at DESC, rowid DESC LIMIT 1`,
  );
  const pageAfter = database.query<Stored & { id: number }, [number, number]>(
    `SELECT ${COLUMNS}, rowid AS id FROM transitions WHERE (at, rowid) > (?, ?)
     ORDER BY at, rowid LIMIT ${MAX_ROWS.read}`,
  );
  const met = new Set<string>();
  function* stateAtStart(session: string): Generator<Transition> {
    met.add(session);
    const last = lastBefore.get(session, from);
    if (last && last.state !== "exited") yield transitionOf(last);
  }
  // Only a session that is still listed can have passed the whole period with no transition.
  for (const session of storedSessions(database)) yield* stateAtStart(session);
  let page = pageAfter.all(from, 0);
  for (let last = page.at(-1); last; last = page.at(-1)) {
    for (const stored of page) {
      if (!met.has(stored.session)) yield* stateAtStart(stored.session);
      yield transitionOf(stored);
    }
    page = pageAfter.all(last.at, last.id);
  }
}

/** The last transition of each stored session. */
export function latestOfStored(database: Database): Transition[] {
  const latest = database.query<Stored, [string]>(
    `SELECT ${COLUMNS} FROM transitions
     WHERE rowid = (SELECT max(rowid) FROM transitions WHERE session = ?)`,
  );
  return storedSessions(database)
    .flatMap((session) => latest.get(session) ?? [])
    .map(transitionOf);
}

export function record(database: Database, transition: Transition): void {
  const { session, number, agent, project, state, reason, caption, name = null } = transition;
  const at = Math.round(transition.at);
  const unread = transition.unread ? 1 : 0;
  database
    .query(`INSERT INTO transitions (${COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
    .run(at, session, number, agent, project, state, reason, caption, unread, name);
}

export interface Relabel {
  session: string;
  name: string | null;
  project: { from: string; to: string };
}

/** Gives a session's past its present name, and the project that has turned out to be its own. */
export function relabel(database: Database, { session, name, project }: Relabel): void {
  database
    .query(
      `UPDATE transitions SET name = ?1, project = CASE project WHEN ?2 THEN ?3 ELSE project END
       WHERE session = ?4`,
    )
    .run(name, project.from, project.to, session);
}

/** Deletes one page of what is too old to keep, and returns whether there may be more. */
export function dropOld(database: Database, now: number): boolean {
  const { changes } = database
    .query(
      `DELETE FROM transitions
       WHERE rowid IN (SELECT rowid FROM transitions WHERE at < ? LIMIT ${MAX_ROWS.deleted})`,
    )
    .run(now - HISTORY_MS);
  return changes === MAX_ROWS.deleted;
}

function storedSessions(database: Database): string[] {
  const rows = database.query<{ id: string }, []>("SELECT id FROM sessions").all();
  return rows.map(({ id }) => id);
}

function transitionOf(stored: Stored): Transition {
  const { at, session, number, agent, project, state, reason, caption, unread, name } = stored;
  return {
    at,
    session,
    number,
    agent,
    project,
    state,
    reason,
    caption,
    name,
    unread: unread === 1,
  };
}
