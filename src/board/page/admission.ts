// How a tab gets its key. board/access.ts is the other side.
import { ask, KEY_ITEM, request } from "./api.ts";

interface Pass {
  id: string;
  secret: string;
}

const PASS_ITEM = "beckon-pass";

export async function redeem(code: string): Promise<void> {
  await ask<{ key: string; pass: Pass }>("/board/key", { code }).then(keep, () => {});
}

/** Earns a new key after a restart of Beckon. False if the tab has no pass that is still good. */
export async function comeBack(signal: AbortSignal): Promise<boolean> {
  const pass: Pass | null = JSON.parse(sessionStorage.getItem(PASS_ITEM) ?? "null");
  if (!pass) return false;
  const { challenge } = await (await request("/board/challenge", { signal })).json();
  const proof = await sign(pass.secret, `${location.origin} ${challenge}`);
  const body = JSON.stringify({ pass: pass.id, proof });
  const response = await request("/board/return", { method: "POST", body, signal });
  if (response.ok) keep(await response.json());
  return response.ok;
}

function keep({ key, pass }: { key: string; pass: Pass }): void {
  sessionStorage.setItem(KEY_ITEM, key);
  sessionStorage.setItem(PASS_ITEM, JSON.stringify(pass));
}

async function sign(secret: string, text: string): Promise<string> {
  const bytes = (from: string) => new TextEncoder().encode(from);
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytes(secret), algorithm, false, ["sign"]);
  const signature = await crypto.subtle.sign(algorithm, key, bytes(text));
  return btoa(String.fromCharCode(...new Uint8Array(signature)));
}
