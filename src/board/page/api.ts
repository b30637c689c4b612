// Session storage belongs to this port and this tab. A cookie would be sent to every local port.
export const KEY_ITEM = "beckon-key";

let requests = new AbortController();

/** GETs, or with a body POSTs. Throws the watcher's own words for a refusal. */
export async function ask<T>(path: string, body?: object): Promise<T> {
  const init = body && { method: "POST", body: JSON.stringify(body) };
  const response = await request(path, { ...init, signal: requests.signal }).catch(() => {
    throw new Error("Beckon is not answering.");
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.error ?? `Beckon answered ${response.status}.`);
  return answer;
}

/** Makes every `ask` that still waits fail, so that no button waits in silence. */
export function giveUpRequests(): void {
  requests.abort();
  requests = new AbortController();
}

export function request(path: string, init?: RequestInit): Promise<Response> {
  const headers = {
    authorization: `Bearer ${sessionStorage.getItem(KEY_ITEM) ?? "none"}`,
    "content-type": "application/json",
  };
  return fetch(path, { ...init, headers, credentials: "omit", cache: "no-store" });
}
