// What each push service takes, how it answers, and how a message is taken back.
import { version } from "../../package.json";
import type { WebhookFormat } from "../config/schema.ts";
import type { Answer, PushRequest } from "./push-http.ts";
import type { Push } from "./push-wording.ts";

/** An answer that refuses, in the service's own terms. */
export interface Verdict {
  /** The service's number or word for it. Its sentences can quote a secret, so none is kept. */
  code?: unknown;
  /** Where the status does not tell. After `never`, nothing more is sent to this address. */
  retry?: "later" | "no" | "never" | undefined;
  retryAfterSeconds?: unknown;
}

export interface PushService {
  /** Matches the host and path of its addresses. */
  address?: RegExp;
  request(push: Push, url: URL, secret?: string): PushRequest;
  /** Null if the push was delivered. Without this, the status alone decides. */
  judge?(answer: Answer): Verdict | null;
  withdrawal?(sent: PushRequest, answer: Answer): PushRequest | undefined;
}

const SLACK_ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const LARK_BUSY = 11232;
const NTFY_DAILY_QUOTA = 42908;
const WORD_JOINER = "\u2060";

const slack: PushService = {
  address: /^hooks\.slack(-gov)?\.com\//,
  request(push, url) {
    const safe = (text: string): string => escaped(text, 4000, (c) => SLACK_ESCAPES[c] ?? c);
    const text = safe(textOf(push));
    // A workflow takes only flat variables.
    const isWorkflow = /^\/(triggers|workflows)\//.test(url.pathname);
    const variables = { text, title: safe(push.title), message: safe(push.message) };
    return asJson(url, isWorkflow ? variables : { text, mrkdwn: false });
  },
  judge: ({ ok, text, json }) =>
    ok && (text.trim() === "ok" || json.ok === true) ? null : { code: json.error ?? text },
};

const discord: PushService = {
  address: /^(ptb\.|canary\.)?discord(app)?\.com\/api(\/v\d+)?\/webhooks\/\d+\/[^/]+\/?$/,
  request(push, url) {
    // Without it, the answer is 204 even for a message that was not saved.
    url.searchParams.set("wait", "true");
    const content = escaped(textOf(push), 2000, (c) => c.replace(/[\\*_~`>#[\]<|]/, "\\$&"));
    const noPreviews = 4;
    const body = { content, allowed_mentions: { parse: [] }, flags: noPreviews };
    return asJson(url, body, { "user-agent": `DiscordBot (beckon, ${version})` });
  },
  judge({ ok, status, json }) {
    if (ok && json.id) return null;
    const retry = status === 404 ? "never" : undefined;
    return { code: json.code, retry, retryAfterSeconds: json.retry_after };
  },
  withdrawal({ url, headers }, { json }) {
    const message = below(url, `messages/${encodeURIComponent(String(json.id))}`);
    message.searchParams.delete("wait");
    return { method: "DELETE", url: message, headers };
  },
};

const telegram: PushService = {
  address: /^api\.telegram\.org\/bot[^/]+\/sendMessage$/i,
  request: (push, url) =>
    asJson(url, {
      chat_id: url.searchParams.get("chat_id"),
      // A bare @name mentions, even in plain text.
      text: textOf(push).replaceAll("@", `@${WORD_JOINER}`),
      disable_web_page_preview: true,
    }),
  judge: ({ ok, json }) =>
    ok && json.ok === true ? null : { retryAfterSeconds: json.parameters?.retry_after },
  withdrawal({ url }, { json }) {
    const { message_id } = json.result ?? {};
    const chat_id = url.searchParams.get("chat_id");
    return asJson(new URL("deleteMessage", url), { chat_id, message_id });
  },
};

const lark: PushService = {
  address: /^open\.(larksuite\.com|feishu\.cn)\/open-apis\/bot\/v2\/hook\//,
  request(push, url, secret) {
    // A bot can ask for a keyword in every message. Lark has no escape for the "<" of a mention.
    const text = `Beckon: ${textOf(push).replaceAll("<", "‹")}`;
    const timestamp = String(Math.floor(Date.now() / 1000));
    const signature = secret && { timestamp, sign: larkSignature(timestamp, secret) };
    return asJson(url, { msg_type: "text", content: { text }, ...signature });
  },
  judge: ({ ok, json: { code } }) =>
    ok && code === 0 ? null : { code, retry: code === LARK_BUSY ? "later" : undefined },
};

const pushover: PushService = {
  address: /^api\.pushover\.net\/1\/messages\.json$/,
  request({ title, message }, url) {
    const form = new URLSearchParams({ title, ...Object.fromEntries(url.searchParams), message });
    // It would make markup of a name.
    form.delete("html");
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    return { method: "POST", url: new URL(url.pathname, url), headers, body: form.toString() };
  },
  // Its 429 means that the month's quota is used up.
  judge: ({ ok, status, json }) =>
    ok && json.status === 1 ? null : { retry: status === 429 ? "no" : undefined },
};

export const WEBHOOKS: Record<WebhookFormat, PushService> = {
  slack,
  discord,
  telegram,
  lark,
  pushover,
  json: { request: (push, url) => asJson(url, push) },
};

export function webhookAt({ hostname, pathname }: URL): PushService {
  const known = Object.values(WEBHOOKS).find(({ address }) => address?.test(hostname + pathname));
  return known ?? WEBHOOKS.json;
}

export const ntfy: PushService = {
  request({ title, message, sessions }, url) {
    const isUrgent = sessions.some(({ state }) =>
      ["blocked", "errored", "crashed"].includes(state),
    );
    // As parameters, since a header cannot hold every script. The user's own win, by any name.
    const parameters: [value: string, name: string, ...aliases: string[]][] = [
      [title, "title", "x-title", "t"],
      [isUrgent ? "high" : "default", "priority", "x-priority", "prio", "p"],
      ["bell", "tags", "x-tags", "tag", "ta"],
    ];
    for (const [value, ...names] of parameters)
      if (!names.some((name) => url.searchParams.has(name))) url.searchParams.set(names[0], value);
    const headers = {
      "content-type": "text/plain; charset=utf-8",
      "x-sequence-id": crypto.randomUUID(),
    };
    return { method: "POST", url, headers, body: message };
  },
  judge: ({ ok, json: { code } }) =>
    ok ? null : { code, retry: code === NTFY_DAILY_QUOTA ? "no" : undefined },
  withdrawal({ url, headers }, { json }) {
    if (!json.id) return undefined;
    const clear = below(url, `${headers["x-sequence-id"]}/clear`);
    const auth = url.searchParams.get("auth");
    clear.search = auth ? `${new URLSearchParams({ auth })}` : "";
    return { method: "PUT", url: clear, headers: {} };
  },
};

export function larkSignature(timestamp: string, secret: string): string {
  return new Bun.CryptoHasher("sha256", `${timestamp}\n${secret}`).digest("base64");
}

function textOf({ title, message }: Push): string {
  return `${title}\n${message}`;
}

/** Escapes each character, and stops before the one that would pass the limit. */
function escaped(text: string, limit: number, escapeOne: (character: string) => string): string {
  let result = "";
  for (const character of text) {
    const longer = result + escapeOne(character);
    if (longer.length > limit) break;
    result = longer;
  }
  return result;
}

function asJson(url: URL, body: object, more: Record<string, string> = {}): PushRequest {
  const headers = { "content-type": "application/json", ...more };
  return { method: "POST", url, headers, body: JSON.stringify(body) };
}

function below(url: URL, path: string): URL {
  return Object.assign(new URL(url), { pathname: `${url.pathname.replace(/\/$/, "")}/${path}` });
}
