// How a tab gets its key. board/access.ts is the other side.
import { ask, KEY_ITEM, request } from "./api.ts";

interface Pass {
  id: string;
  secret: string;
}

/** In memory alone: whoever holds the port while Beckon is stopped can read the tab's storage. */
let pass: Pass | null = null;

/** Trades the address's code for a key and a pass. After a reload, the stored key earns a pass. */
export async function getIn(code: string | null): Promise<void> {
  if (code) await ask<{ key: string; pass: Pass }>("/board/key", { code }).then(keep, () => {});
  pass ??= await ask<Pass>("/board/pass", {}).catch(() => null);
}

/** Earns a new key after a restart of Beckon. False if the tab has no pass that is still good. */
export async function comeBack(signal: AbortSignal): Promise<boolean> {
  if (!pass) return false;
  const { challenge } = await (await request("/board/challenge", { signal })).json();
  const proof = await sign(pass.secret, `${location.origin} ${challenge}`);
  const body = JSON.stringify({ pass: pass.id, proof });
  const response = await request("/board/return", { method: "POST", body, signal });
  if (response.ok) keep(await response.json());
  return response.ok;
}

function keep(admission: { key: string; pass: Pass }): void {
  sessionStorage.setItem(KEY_ITEM, admission.key);
  pass = admission.pass;
}

async function sign(secret: string, text: string): Promise<string> {
  const bytes = (from: string) => new TextEncoder().encode(from);
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytes(secret), algorithm, false, ["sign"]);
  const signature = await crypto.subtle.sign(algorithm, key, bytes(text));
  return btoa(String.fromCharCode(...new Uint8Array(signature)));
}
