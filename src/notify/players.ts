import type { Player } from "../platform/platform.ts";
import type { Run } from "../system/run.ts";

/** Tries the players in order, until one has been heard. */
export async function playWithFirst(
  players: readonly Player[],
  timeoutMs: number,
  run: Run,
): Promise<void> {
  for (const { command, ...options } of players) {
    const { ok, code, missing } = await run(command, { ...options, timeoutMs });
    // A player that ran out of time may have been heard, so no other is tried.
    const ranOutOfTime = code === null && !missing;
    if (ok || ranOutOfTime) return;
  }
}
