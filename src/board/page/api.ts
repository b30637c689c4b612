import type { Snapshot } from "../../sessions/session.ts";
import { eventsIn } from "../../system/event-stream.ts";
import type { FocusResult } from "../../terminals/place.ts";
import { toast } from "./dom.ts";

// Session storage belongs to this port and this tab. A cookie would be sent to every local port.
const KEY = "beckon-key";
const RETRY_MS = 2000;

export type Link = "live" | "lost" | "locked";

export async function redeem(code: string): Promise<void> {
  const key = await ask<{ key: string }>("/board/key", { code }).catch(() => null);
  if (key) sessionStorage.setItem(KEY, key.key);
}

/** GETs, or with a body POSTs. Throws the watcher's own words for a refusal. */
export async function ask<T>(path: string, body?: object): Promise<T> {
  const response = await request(path, body && { method: "POST", body: JSON.stringify(body) });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.error ?? `Beckon answered ${response.status}.`);
  return answer;
}

/**
 * Does what the user asked, and tells them if it fell short. The outcome shows with the next
 * snapshot.
 */
export async function act(path: string, body: object = {}): Promise<void> {
  try {
    const answer = await ask<Partial<FocusResult> | null>(path, body);
    const shortfall = answer?.reached === "nothing" ? "Could not go there. " : "";
    if (answer?.remedy) toast(`${shortfall}It is in ${answer.where}. ${answer.remedy}`);
  } catch (error) {
    toast(error instanceof TypeError ? "Beckon is not answering." : (error as Error).message);
  }
}

/**
 * Follows /v1/events, and reconnects after a break, until the signal ends it or the key is refused.
 * EventSource will not do, since it cannot send a header.
 */
export async function follow(
  signal: AbortSignal,
  onSnapshot: (snapshot: Snapshot) => void,
  onBreak: (link: Link) => void,
): Promise<void> {
  while (!signal.aborted) {
    try {
      const response = await request("/v1/events", { signal });
      if (response.status === 401) return onBreak("locked");
      if (response.ok && response.body) {
        for await (const snapshot of eventsIn<Snapshot>(response.body)) onSnapshot(snapshot);
      }
    } catch (error) {
      if (!signal.aborted) console.warn(error);
    }
    if (signal.aborted) return;
    onBreak("lost");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

function request(path: string, init?: RequestInit): Promise<Response> {
  const headers = {
    authorization: `Bearer ${sessionStorage.getItem(KEY) ?? "none"}`,
    "content-type": "application/json",
  };
  return fetch(path, { ...init, headers, credentials: "omit", cache: "no-store" });
}
