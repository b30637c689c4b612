import type { Snapshot } from "../../sessions/session.ts";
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

/** Does what the user asked, and tells them if it fell short. The outcome shows with the next snapshot. */
export async function act(path: string, body: object = {}): Promise<void> {
  try {
    const answer = await ask<Partial<FocusResult> | null>(path, body);
    const shortfall = answer?.reached === "nothing" ? "Could not go there. " : "";
    if (answer?.remedy) toast(`${shortfall}It is in ${answer.where}. ${answer.remedy}`);
  } catch (error) {
    toast(error instanceof TypeError ? "Beckon is not answering." : (error as Error).message);
  }
}

/** Follows /v1/events, through breaks, until the signal ends it or the key is refused. */
export async function follow(
  signal: AbortSignal,
  onSnapshot: (snapshot: Snapshot) => void,
  onBreak: (link: Link) => void,
): Promise<void> {
  while (!signal.aborted) {
    try {
      const response = await request("/v1/events", { signal });
      if (response.status === 401) return onBreak("locked");
      if (response.ok && response.body) await readEvents(response.body, onSnapshot);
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

/** EventSource cannot send a header. Of the snapshots that arrive together, only the last is shown. */
async function readEvents(
  body: NonNullable<Response["body"]>,
  onSnapshot: (snapshot: Snapshot) => void,
): Promise<void> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    const last = lines.findLast((line) => line.startsWith("data:"));
    if (last) onSnapshot(JSON.parse(last.slice(5)));
  }
}
