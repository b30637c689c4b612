import type { Config } from "../config/schema.ts";
import { codeOf } from "../system/errors.ts";
import { run } from "../system/run.ts";
import type { Push } from "./push-wording.ts";

/** The cause is logged, so it never quotes an address: a topic's name is its password. */
export interface Refusal {
  cause: string;
  /** Trying again would get the same answer. */
  final: boolean;
}

export interface Channel {
  /** Its key under `push` in the settings. */
  name: string;
  /** Resolves to null once delivered, and never rejects. */
  send(push: Push): Promise<Refusal | null>;
}

export function channelsOf({ ntfy, webhook, command }: Config["push"], limitMs: number): Channel[] {
  const channels: (Channel | undefined)[] = [
    ntfy && {
      name: "ntfy",
      send({ title, message }) {
        const url = new URL(ntfy.url);
        // As parameters, since a header cannot hold every script.
        for (const [name, value] of Object.entries({ title, priority: "high", tags: "bell" })) {
          if (!url.searchParams.has(name)) url.searchParams.set(name, value);
        }
        return post(
          url,
          ntfy.token ? { authorization: `Bearer ${ntfy.token}` } : {},
          message,
          "text/plain; charset=utf-8",
          limitMs,
        );
      },
    },
    webhook && {
      name: "webhook",
      send: (push) =>
        post(
          new URL(webhook.url),
          webhook.headers ?? {},
          JSON.stringify(push),
          "application/json",
          limitMs,
        ),
    },
    command && { name: "command", send: (push) => runCommand(command, push, limitMs) },
  ];
  return channels.filter((channel) => channel !== undefined);
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost\.?)$/.test(hostname);
}

async function post(
  url: URL,
  given: Record<string, string>,
  body: string,
  type: string,
  limitMs: number,
): Promise<Refusal | null> {
  let headers: Headers;
  try {
    headers = new Headers(given);
  } catch {
    return {
      cause: "its token or one of its headers holds a character that HTTP does not allow",
      final: true,
    };
  }
  if (!headers.has("content-type")) headers.set("content-type", type);
  const signal = AbortSignal.timeout(limitMs);
  try {
    // A redirect would take the user's headers to an address that they did not name.
    const response = await fetch(url, {
      method: "POST",
      headers,
      body,
      signal,
      redirect: "manual",
      ...(isLoopback(url) && { proxy: false }),
    });
    await response.body?.cancel();
    const { ok, status } = response;
    return ok
      ? null
      : {
          cause: `${url.host} answered ${status}`,
          final: status < 500 && status !== 408 && status !== 429,
        };
  } catch (error) {
    const cause = signal.aborted
      ? "did not answer in time"
      : `could not be reached (${codeOf(error) ?? "no cause given"})`;
    return { cause: `${url.host} ${cause}`, final: false };
  }
}

async function runCommand(
  command: readonly string[],
  push: Push,
  timeoutMs: number,
): Promise<Refusal | null> {
  const env = { BECKON_TITLE: push.title, BECKON_MESSAGE: push.message };
  const { ok, code, missing } = await run(command, {
    env,
    input: `${JSON.stringify(push)}\n`,
    timeoutMs,
  });
  if (ok) return null;
  if (missing) return { cause: "its program was not found", final: true };
  return {
    cause:
      code === null
        ? "its program could not start, or did not end in time"
        : `its program exited with ${code}`,
    final: false,
  };
}
