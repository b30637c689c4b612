import type { Row } from "../sessions/row.ts";
import type { Place } from "../terminals/place.ts";

/**
 * Where a local row's terminal is. Null for a row that has no clue or that no window shows, and for
 * a remote row, whose pids and paths mean nothing here.
 */
export function placeOf({ host, process, death, surroundings }: Readonly<Row>): Place | null {
  const { terminal, viewer, cwd = null } = surroundings;
  if (host !== null || viewer === null || (!process && !terminal)) return null;
  // A dead agent's pid may be another program's by now. Its shell is as good a start.
  const pid = (viewer ?? (process && !death ? process : terminal?.leader))?.pid ?? null;
  return { pid, tty: terminal?.tty ?? null, cwd, env: terminal?.env ?? {} };
}
