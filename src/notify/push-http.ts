import { withLocalNetworkAdvice } from "../platform/macos/local-network.ts";
import { parseJson } from "../system/encoding.ts";
import { codeOf } from "../system/errors.ts";

export interface PushRequest {
  method: "POST" | "PUT" | "DELETE";
  url: URL;
  headers: Record<string, string>;
  body?: string;
}

export interface Answer {
  ok: boolean;
  status: number;
  /** What its Retry-After asks for; 0 without one. */
  retryAfterMs: number;
  text: string;
  /** The fields that some service answers with. Empty if the body is no JSON. */
  json: Record<string, unknown> & {
    parameters?: { retry_after?: unknown };
    result?: { message_id?: unknown };
  };
}

export interface Receipt {
  /** Takes the message off the phone, where the service can. It is tried once, and never rejects. */
  withdraw?(): Promise<unknown>;
}

/** The cause is logged, so it never quotes an address: a topic's name is its password. */
export interface Refusal {
  cause: string;
  /** Trying again would get the same answer. */
  final: boolean;
  /** The service wants nothing for this long. */
  retryAfterMs?: number;
}

export interface ExchangeOptions {
  /** The user's own, which win over the request's. */
  headers: Record<string, string>;
  limitMs: number;
  readsBody: boolean;
}

const MAX_ANSWER_BYTES = 64 << 10;

/** Sends one request, and never rejects. */
export async function exchange(
  { method, url, body, ...request }: PushRequest,
  { limitMs, readsBody, ...options }: ExchangeOptions,
): Promise<Answer | Refusal> {
  const headers = new Headers(request.headers);
  try {
    for (const [name, value] of Object.entries(options.headers)) headers.set(name, value);
  } catch {
    const cause = "its token or one of its headers holds a character that HTTP does not allow";
    return { cause, final: true };
  }
  const signal = AbortSignal.timeout(limitMs);
  try {
    const response = await fetch(url, {
      method,
      headers,
      body: body ?? null,
      signal,
      // A redirect would take the user's headers to an address that they did not name.
      redirect: "manual",
      ...(isLoopback(url) && { proxy: false }),
    });
    if (!readsBody) await response.body?.cancel();
    const text = readsBody ? await startOf(response) : "";
    const { ok, status } = response;
    const retryAfterMs = waitOf(response.headers.get("retry-after"));
    return { ok, status, retryAfterMs, text, json: Object(parseJson(text)) };
  } catch (error) {
    const cause = signal.aborted
      ? "did not answer in time"
      : withLocalNetworkAdvice(`could not be reached (${codeOf(error) ?? "no cause given"})`, url);
    return { cause: `${url.host} ${cause}`, final: false };
  }
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost\.?)$/.test(hostname);
}

async function startOf({ body }: Response): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of body ?? []) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length >= MAX_ANSWER_BYTES) break;
  }
  return bytes.toString("utf8", 0, MAX_ANSWER_BYTES);
}

/** Retry-After is a number of seconds, or a date. */
function waitOf(header: string | null): number {
  const seconds = Number(header);
  return (Number.isNaN(seconds) ? Date.parse(header ?? "") - Date.now() : seconds * 1000) || 0;
}
