// Stand-ins for the push services. Each refuses what the service's documentation says that it does.
import { createHmac } from "node:crypto";
import { onTestFinished } from "vitest";

const json = (body, status = 200) => Response.json(body, { status });
const word = (text, status) => new Response(text, { status });

/** `post` takes the text that people would see, and returns the message's id. */
const SERVICES = {
  slack: {
    path: "/services/T0/B0/SECRET",
    answer({ body }, post) {
      if (!body) return word("invalid_payload", 400);
      if (!body.text) return word("no_text", 400);
      post(body.text, /<[!@#]/.test(body.text) || body.link_names);
      return word("ok", 200);
    },
  },
  discord: {
    path: "/api/webhooks/1/SECRET?thread_id=7",
    answer({ method, url, headers, body }, post, messages) {
      if (!/^DiscordBot \(.+, .+\)/.test(headers.get("user-agent"))) return word("", 403);
      if (url.searchParams.get("thread_id") !== "7") return json({ code: 10003 }, 400);
      if (method === "DELETE")
        return messages.delete(url.pathname.split("/SECRET/messages/")[1])
          ? word(null, 204)
          : json({ code: 10008 }, 404);
      if (!body?.content) return json({ code: 50006 }, 400);
      if (body.content.length > 2000) return json({ code: 50035 }, 400);
      const id = post(body.content, body.allowed_mentions?.parse?.length !== 0);
      return url.searchParams.get("wait") === "true" ? json({ id }) : word(null, 204);
    },
  },
  telegram: {
    path: "/bot1:SECRET/sendMessage?chat_id=-42",
    answer({ url, body }, post, messages) {
      const refusal = json({ ok: false, description: "Bad Request" }, 400);
      if (String(body?.chat_id) !== "-42") return refusal;
      if (url.pathname === "/bot1:SECRET/deleteMessage")
        return messages.delete(String(body.message_id)) ? json({ ok: true }) : refusal;
      if (!body.text || body.text.length > 4096) return refusal;
      const id = post(body.text, /@\w/.test(body.text) || body.parse_mode);
      return json({ ok: true, result: { message_id: Number(id) } });
    },
  },
  lark: {
    path: "/open-apis/bot/v2/hook/SECRET",
    more: { secret: "demo" },
    answer({ body }, post) {
      if (body?.msg_type !== "text" || !body.content?.text) return json({ code: 19002 });
      const sign = createHmac("sha256", `${body.timestamp}\ndemo`).digest("base64");
      const isFresh = Math.abs(Date.now() / 1000 - body.timestamp) < 3600;
      if (body.sign !== sign || !isFresh) return json({ code: 19021 });
      if (!body.content.text.includes("Beckon")) return json({ code: 19024 });
      post(body.content.text, body.content.text.includes("<at"));
      return json({ code: 0 });
    },
  },
  pushover: {
    path: "/1/messages.json?token=SECRET&user=u&html=1",
    answer({ headers, text }, post) {
      const isForm = headers.get("content-type") === "application/x-www-form-urlencoded";
      const { token, user, title, message, html } = Object.fromEntries(new URLSearchParams(text));
      const fits = message && [...message].length <= 1024 && title?.length <= 250;
      if (!isForm || token !== "SECRET" || !user || !fits) return json({ status: 0 }, 400);
      post(`${title}\n${message}`, html);
      return json({ status: 1 });
    },
  },
  ntfy: {
    path: "/SECRET",
    answer({ method, url, headers, text }, post, messages) {
      const [, cleared] = /^\/SECRET\/([-\w]{1,64})\/clear$/.exec(url.pathname) ?? [];
      if (method === "PUT" && messages.delete(cleared)) return json({ id: "clear" });
      if (url.pathname !== "/SECRET") return json({ code: 40401 }, 404);
      if (Buffer.byteLength(text) > 4096) return json({ code: 40014 }, 400);
      const shown = `${url.searchParams.get("title")}\n${text}`;
      return json({ id: post(shown, false, headers.get("x-sequence-id")) });
    },
  },
};

export const SERVICE_NAMES = Object.keys(SERVICES);

/** `instead` answers in the service's place. `markup` holds the texts that pinged or were parsed. */
export function mockService(name, instead) {
  const { path, more, answer } = SERVICES[name];
  const [messages, markup, urls] = [new Map(), [], []];
  function post(text, isMarkup, id = String(urls.length)) {
    messages.set(id, text);
    if (isMarkup) markup.push(text);
    return id;
  }
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { method, headers } = request;
      const [url, text] = [new URL(request.url), await request.text()];
      urls.push(url);
      const isJson = text && headers.get("content-type") === "application/json";
      const body = isJson ? JSON.parse(text) : null;
      return instead?.() ?? answer({ method, url, headers, text, body }, post, messages);
    },
  });
  onTestFinished(() => void server.stop(true));
  const url = server.url.origin + path;
  const settings =
    name === "ntfy" ? { ntfy: { url } } : { webhook: { url, format: name, ...more } };
  return { settings, messages, markup, urls };
}
