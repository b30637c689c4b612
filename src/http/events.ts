import type { Snapshot } from "../sessions/session.ts";
import { Refusal, type Service } from "./service.ts";

const MAX_READERS = 100;
const HEADERS = { "content-type": "text/event-stream", "cache-control": "no-store" };

/**
 * Returns what opens one stream of server-sent events. A reader that stalls is owed the latest
 * snapshot, and no more.
 */
export function eventStreams(
  service: Pick<Service, "snapshot" | "subscribe">,
): (request: Request) => Response {
  const encoded = new WeakMap<Snapshot, Uint8Array>();
  let readers = 0;

  function encode(snapshot: Snapshot): Uint8Array {
    const bytes = encoded.get(snapshot) ?? Buffer.from(`data: ${JSON.stringify(snapshot)}\n\n`);
    encoded.set(snapshot, bytes);
    return bytes;
  }

  return (request) => {
    // Nobody would read or cancel the stream of a HEAD request.
    if (request.method === "HEAD") return new Response(null, { headers: HEADERS });
    if (readers >= MAX_READERS)
      throw new Refusal(429, `at most ${MAX_READERS} event streams can be open`);
    readers++;
    let owed: Snapshot | null = service.snapshot();
    let sent: Uint8Array = new Uint8Array();
    let wake = (): void => {};
    const unsubscribe = service.subscribe((snapshot) => {
      owed = snapshot;
      wake();
    });
    const source: Bun.UnderlyingSource<Uint8Array> = {
      async pull(controller) {
        while (!owed || Buffer.compare(encode(owed), sent) === 0)
          await new Promise<void>((resolve) => (wake = resolve));
        sent = encode(owed);
        owed = null;
        controller.enqueue(sent);
      },
      cancel() {
        readers--;
        unsubscribe();
      },
    };
    return new Response(new ReadableStream(source, { highWaterMark: 0 }), { headers: HEADERS });
  };
}
