import { NotRunning, OldWatcher, request } from "../http/client.ts";
import type { Snapshot } from "../sessions/session.ts";
import { eventsIn } from "../system/event-stream.ts";

/**
 * Prints each change. A bar shows `stopped` while the watcher is away, and carries on when it is
 * back. With no such text, the command fails when the watcher goes.
 */
export async function follow(
  render: (snapshot: Snapshot) => string,
  stopped: string | undefined,
  lead: string,
): Promise<number> {
  let last: string | undefined;
  process.stdout.on("error", () => process.exit(0));
  const print = (text: string): void => {
    if (text !== last) process.stdout.write(`${lead}${text}\n`);
    last = text;
  };
  for (;;) {
    try {
      for await (const snapshot of snapshots()) print(render(snapshot));
    } catch (error) {
      if (error instanceof OldWatcher && stopped === undefined) throw error;
      // The stream ends in the same way whether the watcher stopped, died or never ran.
    }
    if (stopped === undefined) throw new NotRunning();
    print(stopped);
    await Bun.sleep(1000);
  }
}

/** The list now and at each change, until the watcher goes or `signal` is aborted. */
export async function* snapshots(signal?: AbortSignal): AsyncGenerator<Snapshot> {
  const { body } = await request("GET", "/v1/events", undefined, { timeoutMs: 0 });
  if (body) yield* eventsIn<Snapshot>(body.pipeThrough(new TransformStream(), { signal }));
}
