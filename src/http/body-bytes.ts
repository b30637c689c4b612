import { newQueue } from "../system/queue.ts";
import { Refusal } from "./service.ts";

/** Nearly every body is smaller than this, and is read at once. */
const SMALL_BYTES = 256 << 10;
/** The system holds back the rest of a large body that waits, so each costs little memory. */
const MAX_WAITING = 48;
/** A sender that takes longer would hold up the other large bodies. */
const LARGE_BODY_MS = 5000;
const COLLECT_ABOVE_BYTES = 100 << 20;

const oneAtATime = newQueue();
let waiting = 0;

/** The request's body. Large bodies take turns, so that memory holds one of them at a time. */
export async function readBytes(request: Request, most: number): Promise<Uint8Array> {
  const stated = request.headers.get("content-length");
  if (Number(stated) > most) throw tooLarge(most);
  const knownToBeSmall = stated !== null && Number(stated) <= SMALL_BYTES;
  if (knownToBeSmall || !request.body) return request.bytes();

  const reader = request.body.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  /** Whether the body ended within `limit` bytes. */
  async function readUpTo(limit: number): Promise<boolean> {
    while (size <= limit) {
      // When an agent never closes the hook's input, curl hangs up after a body that is whole.
      const read = await reader.read().catch(() => null);
      if (!read || read.done) return true;
      chunks.push(read.value);
      size += read.value.length;
    }
    if (size > most) throw tooLarge(most);
    return false;
  }

  const whole = await readUpTo(Math.min(most, SMALL_BYTES));
  if (!whole) await asLargeBody(reader, () => readUpTo(most));
  return Buffer.concat(chunks);
}

async function asLargeBody(
  reader: { cancel(): Promise<void> },
  read: () => Promise<unknown>,
): Promise<void> {
  if (waiting >= MAX_WAITING)
    throw new Refusal(429, `at most ${MAX_WAITING} large bodies can be under way`);
  waiting++;
  await oneAtATime(async () => {
    // Bun would let the copies of twenty earlier bodies pile up before it collects them (1.5.0).
    if (process.memoryUsage.rss() > COLLECT_ABOVE_BYTES) Bun.gc(true);
    const deadline = setTimeout(() => void reader.cancel(), LARGE_BODY_MS);
    try {
      await read();
    } finally {
      clearTimeout(deadline);
      waiting--;
    }
  });
}

function tooLarge(most: number): Refusal {
  const limit = most >= 1 << 20 ? `${most >> 20} MB` : `${most >> 10} KB`;
  return new Refusal(413, `the body is larger than ${limit}`);
}
