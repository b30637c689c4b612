import { existsSync } from "node:fs";
import { outOfSight, type Transition } from "../sessions/transition.ts";
import { Failure, messageOf } from "../system/errors.ts";
import { lastAliveAt } from "./alive.ts";
import { openDatabase } from "./database.ts";
import { latestOfStored, transitionsSince } from "./history.ts";

/** The history while no watcher runs. What was open when it last ran is unknown from then on. */
export function* readHistory(path: string, from: number): Generator<Transition> {
  if (!existsSync(path)) return;
  try {
    using database = openDatabase(path);
    yield* transitionsSince(database, from);
    const open = latestOfStored(database).filter(({ state }) => state !== "exited");
    const stoppedAt = Math.max(lastAliveAt(database), ...open.map(({ at }) => at));
    for (const last of open) yield outOfSight(last, stoppedAt);
  } catch (error) {
    throw new Failure(
      `Cannot read ${path}: ${messageOf(error)}`,
      "Run `beckon start`, then `beckon doctor`.",
    );
  }
}
