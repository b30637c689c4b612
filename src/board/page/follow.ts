import type { Snapshot } from "../../sessions/session.ts";
import { eventsIn } from "../../system/event-stream.ts";
import { comeBack } from "./admission.ts";
import { request } from "./api.ts";

export type Break = "lost" | "locked";

const RETRY_MS = 2000;
const PING_MS = 2000;
const ANSWER_MS = 3000;

/**
 * Follows /v1/events, and reconnects after a break, until the signal ends it or the tab is locked
 * out. EventSource will not do, since it cannot send a header.
 */
export async function follow(
  signal: AbortSignal,
  onSnapshot: (snapshot: Snapshot) => void,
  onBreak: (kind: Break) => void,
): Promise<void> {
  while (!signal.aborted) {
    const attempt = new AbortController();
    const until = AbortSignal.any([signal, attempt.signal]);
    void pingUntilSilent(until).then(() => attempt.abort());
    try {
      let response = await request("/v1/events", { signal: until });
      if (response.status === 401) {
        if (!(await comeBack(until))) return onBreak("locked");
        response = await request("/v1/events", { signal: until });
      }
      if (response.ok && response.body) {
        for await (const snapshot of eventsIn<Snapshot>(response.body)) onSnapshot(snapshot);
      }
    } catch (error) {
      if (!until.aborted) console.warn(error);
    } finally {
      attempt.abort();
    }
    if (signal.aborted) return;
    onBreak("lost");
    await sleep(RETRY_MS);
  }
}

/** The stream of a watcher that hangs or is suspended stays open, and looks like a quiet day. */
async function pingUntilSilent(until: AbortSignal): Promise<void> {
  for (let answered = true; answered; ) {
    await sleep(PING_MS);
    const signal = AbortSignal.any([until, AbortSignal.timeout(ANSWER_MS)]);
    answered = await request("/v1/ping", { signal }).then(Boolean, () => false);
  }
}

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
