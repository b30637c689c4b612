import { describe, expect, it } from "vitest";
import { channelsOf } from "../../src/notify/push-channels.ts";
import { larkSignature, ntfy, WEBHOOKS, webhookAt } from "../../src/notify/push-services.ts";
import { mockService, SERVICE_NAMES } from "../support/push-services.ts";

const PUSH = {
  title: "Claude needs permission",
  message: "shop",
  sessions: [{ state: "blocked" }],
};
const send = (settings, more) => channelsOf(settings, 10_000)[0].send({ ...PUSH, ...more });

describe.each(SERVICE_NAMES)("%s", (name) => {
  it("takes a push, in which a name stays text", async () => {
    const { settings, messages, markup } = mockService(name);
    const message = 'shop <!channel> @everyone <at user_id="all"> *商店*';
    expect(await send(settings, { message })).not.toHaveProperty("cause");
    const [text] = messages.values();
    expect(text).toMatch(/Claude needs permission\nshop .*channel.*everyone.*商店/);
    expect(markup).toEqual([]);
  });

  it("takes the longest push, of characters that need an escape", async () => {
    const { settings } = mockService(name);
    const longest = { title: "<".repeat(80), message: "<".repeat(980) };
    expect(await send(settings, longest)).not.toHaveProperty("cause");
  });
});

it.each(Object.keys(WEBHOOKS).filter((name) => name !== "json"))(
  "has a mock of %s that refuses the plain JSON",
  async (name) => {
    const { settings, messages } = mockService(name);
    await send({ webhook: { ...settings.webhook, format: "json" } });
    expect(messages.size).toBe(0);
  },
);

it.each([
  ["slack", 410, "channel_is_archived", { final: true, cause: /410 \(channel_is_archived\)$/ }],
  ["slack", 200, "<html>Sign in to the SECRET network", { final: true, cause: /refused it$/ }],
  ["discord", 429, { retry_after: 1.5 }, { final: false, retryAfterMs: 1500 }],
  ["telegram", 429, { parameters: { retry_after: 7 } }, { final: false, retryAfterMs: 7000 }],
  ["telegram", 200, { ok: false, description: "SECRET" }, { final: true }],
  ["lark", 200, { code: 19002, msg: "SECRET" }, { final: true, cause: /refused it \(19002\)$/ }],
  ["lark", 200, { code: 11232 }, { final: false }],
  ["lark", 200, `{"code":0,"padding":"${"x".repeat(1 << 20)}"}`, { final: true }],
  ["pushover", 200, { status: 0 }, { final: true }],
  ["pushover", 429, { status: 0 }, { final: true }],
  ["pushover", 503, "", { final: false }],
  ["ntfy", 429, { code: 42901 }, { final: false }],
  ["ntfy", 429, { code: 42908 }, { final: true }],
])("judges a refusal of %s with %i (%#)", async (name, status, body, { cause = /./, ...rest }) => {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const refusal = await send(mockService(name, () => new Response(text, { status })).settings);
  expect(refusal).toMatchObject({ ...rest, cause: expect.stringMatching(cause) });
  expect(refusal.cause).not.toContain("SECRET");
});

it("sends no more to a Discord webhook that is gone", async () => {
  const gone = () => Response.json({ code: 10015 }, { status: 404 });
  const { settings, urls } = mockService("discord", gone);
  const [channel] = channelsOf(settings, 10_000);
  await channel.send(PUSH);
  expect([(await channel.send(PUSH)).cause, urls.length]).toEqual([
    expect.stringContaining("10015"),
    1,
  ]);
});

it.each([
  ["https://hooks.slack.com/services/T/B/x", "slack"],
  ["https://hooks.slack.com/triggers/T/1/x", "slack"],
  ["https://discord.com/api/webhooks/1/x?thread_id=2", "discord"],
  ["https://ptb.discordapp.com/api/v10/webhooks/1/x", "discord"],
  ["https://api.telegram.org/bot1:x/sendMessage?chat_id=2", "telegram"],
  ["https://open.larksuite.com/open-apis/bot/v2/hook/x", "lark"],
  ["https://open.feishu.cn/open-apis/bot/v2/hook/x", "lark"],
  ["https://api.pushover.net/1/messages.json?token=x&user=y", "pushover"],
  ["https://hooks.slack.com.example.test/services/x", "json"],
  ["https://example.test/hooks.slack.com/", "json"],
])("knows %s as %s", (url, format) => {
  expect(webhookAt(new URL(url))).toBe(WEBHOOKS[format]);
});

it("signs for Lark as its guide's example does", () => {
  expect(larkSignature("1599360473", "demo")).toBe("l1N0gAcBjdwBvGm1xMjOF0XSyaLRpR7tuO5dHfhAYc8=");
});

it.each([
  ["", "blocked", { title: PUSH.title, priority: "high", tags: "bell" }],
  ["", "done", { title: PUSH.title, priority: "default", tags: "bell" }],
  ["?p=2&t=Mine&ta=x", "blocked", { p: "2", t: "Mine", ta: "x" }],
])("adds to ntfy's address %j for %s only what the user left out", (query, state, expected) => {
  const address = new URL(`https://example.test/topic${query}`);
  const { url } = ntfy.request({ ...PUSH, sessions: [{ state }] }, address);
  expect(Object.fromEntries(url.searchParams)).toEqual(expected);
});
