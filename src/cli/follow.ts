import { NotRunning, request } from "../http/client.ts";
import type { Snapshot } from "../sessions/session.ts";

/** A bar outlives restarts of the watcher, and shows `stopped` meanwhile. Any other reader is told that it has gone. */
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
    } catch {
      // The stream ends in the same way whether the watcher stopped, died or never ran.
    }
    if (stopped === undefined) throw new NotRunning();
    print(stopped);
    await Bun.sleep(1000);
  }
}

async function* snapshots(): AsyncGenerator<Snapshot> {
  const { body } = await request("GET", "/v1/events", undefined, { timeoutMs: 0 });
  let buffered = "";
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const events = (buffered + text).split("\n\n");
    buffered = events.pop() ?? "";
    for (const event of events) yield JSON.parse(event.slice("data: ".length)) as Snapshot;
  }
}
