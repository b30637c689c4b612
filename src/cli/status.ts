import { ask, NotRunning, request } from "../http/client.ts";
import type { Snapshot } from "../sessions/session.ts";
import { UsageError } from "../system/errors.ts";
import { BARS } from "./bars.ts";
import type { Command } from "./command.ts";

const status: Command = async ({ options }) => {
  if (options.json && options.format) throw new UsageError("--json and --format do not go together.");
  const bar = BARS[String(options.format)];
  const list = bar || options.json ? undefined : (await import("./list.ts")).list;
  const render = (snapshot: Snapshot): string | Promise<string> => (bar ?? list ?? JSON.stringify)(snapshot);
  if (options.follow)
    return follow(render, bar, options.format === "swiftbar" ? "~~~\n" : list && process.stdout.isTTY ? "\x1b[H\x1b[2J" : "");
  try {
    // A prompt must not hang with the watcher.
    console.log(await render(await ask<Snapshot>("GET", "/v1/sessions", undefined, { timeoutMs: bar ? 1000 : 5000 })));
    return 0;
  } catch (error) {
    // A bar shows what is printed, and its last count would otherwise stay.
    if (bar) console.log(await bar(null));
    throw error;
  }
};

export default status;

/** A bar outlives restarts of the watcher. Any other reader is told that it has gone. */
async function follow(
  render: (snapshot: Snapshot) => string | Promise<string>,
  bar: (typeof BARS)[string] | undefined,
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
      for await (const snapshot of snapshots()) print(await render(snapshot));
    } catch {
      // The stream ends in the same way whether the watcher stopped, died or never ran.
    }
    if (!bar) throw new NotRunning();
    print(await bar(null));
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
