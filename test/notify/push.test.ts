import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { startPush } from "../../src/notify/push.ts";
import { isLoopback } from "../../src/notify/push-channels.ts";
import { eventually, tempFolder } from "../support/beckon.ts";
import { aSession, aSnapshot } from "../support/sessions.ts";

const blocked = aSnapshot([aSession()]);

function listener(answer = () => new Response()) {
  const requests = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      requests.push({ headers: request.headers.toJSON(), body: await request.text() });
      return answer(requests.length);
    },
  });
  onTestFinished(() => void server.stop(true));
  return { requests, url: `${server.url}secret-topic` };
}

function pushing(channels, options = {}) {
  const [logged, remembered] = [[], []];
  const [log, remember] = [(line) => logged.push(line), (pushed) => remembered.push(pushed)];
  const pusher = startPush({ log, remember, pushed: {}, retryMs: [1, 1], ...options });
  onTestFinished(pusher.stop);
  const update = (snapshot, more) => pusher.update(snapshot, { after: 0, ...channels, ...more });
  update(blocked);
  const reports = (detail) => eventually(() => expect(pusher.health()[0].detail).toMatch(detail));
  return { health: pusher.health, logged, remembered, update, reports };
}

describe("a webhook", () => {
  it("gets JSON with the user's headers, once for one block", async () => {
    const { url, requests } = listener();
    const { update, reports, remembered } = pushing({
      webhook: { url, headers: { "X-Key": "k" } },
    });
    update(blocked);
    await reports("delivered");
    expect(requests).toMatchObject([
      { headers: { "x-key": "k", "content-type": "application/json" } },
    ]);
    expect(JSON.parse(requests[0].body)).toMatchObject({
      title: "Claude needs permission",
      sessions: [{ number: 214 }],
    });
    expect(remembered).toEqual([{ "row-214": blocked.sessions[0].since }]);
  });

  it("gets the user and password of its address as basic authentication", async () => {
    const { url, requests } = listener();
    await pushing({ webhook: { url: url.replace("//", "//dev:p%40ss@") } }).reports("delivered");
    expect(requests[0].headers.authorization).toBe(`Basic ${btoa("dev:p@ss")}`);
  });

  it("is tried again until it works", async () => {
    const { url, requests } = listener(
      (count) => new Response(null, { status: [503, 429, 200][count - 1] }),
    );
    await pushing({ webhook: { url } }).reports("delivered");
    expect(requests).toHaveLength(3);
  });

  it.each([
    [500, 3],
    [403, 1],
    [307, 1],
  ])(
    "that answers %i is tried %i times, and its address is kept out of the report",
    async (status, tries) => {
      const elsewhere = listener();
      const { url, requests } = listener(
        () => new Response(null, { status, headers: { location: elsewhere.url } }),
      );
      const { logged, health, update } = pushing({ webhook: { url } });
      await eventually(() => expect(logged).toHaveLength(tries));
      update(blocked);
      await Bun.sleep(100);
      expect([requests.length, elsewhere.requests.length]).toEqual([tries, 0]);
      expect(health()).toMatchObject([
        { ok: false, detail: expect.stringContaining(`answered ${status}`) },
      ]);
      expect(JSON.stringify([logged, health()])).not.toContain("secret-topic");
    },
  );

  it("is not tried again once the block is answered", async () => {
    const { url, requests } = listener(() => new Response(null, { status: 500 }));
    const { update, reports } = pushing({ webhook: { url } });
    update(aSnapshot([aSession({ state: "working" })]));
    await reports("failed");
    await Bun.sleep(100);
    expect(requests).toHaveLength(1);
  });

  it("names a header that HTTP does not allow without quoting it, and starts afresh with new settings", async () => {
    const { url } = listener();
    const { reports, logged, update, health } = pushing({
      webhook: { url, headers: { key: "SECRET\nmore" } },
    });
    await reports("HTTP does not allow");
    expect(logged.join()).not.toContain("SECRET");
    update(blocked, { webhook: { url } });
    expect(health()).toMatchObject([{ ok: true }]);
  });
});

it("lets no channel that hangs hold up another", async () => {
  const [hung, well] = [listener(() => new Promise(() => {})), listener()];
  pushing({ ntfy: { url: hung.url }, webhook: { url: well.url } }, { limitMs: 60_000 });
  await eventually(() => expect([hung.requests.length, well.requests.length]).toEqual([1, 1]));
});

it("gives up on a channel at the time limit", async () => {
  await pushing(
    { ntfy: { url: listener(() => new Promise(() => {})).url } },
    { limitMs: 50 },
  ).reports("did not answer in time");
});

it("knows loopback from names that only look like it", () => {
  const hosts = [
    "127.0.0.1",
    "127.1",
    "[::1]",
    "LOCALHOST",
    "ntfy.localhost",
    "127.0.0.1.example",
    "notlocalhost",
  ];
  expect(hosts.map((host) => isLoopback(new URL(`http://${host}/`)))).toEqual([
    true,
    true,
    true,
    true,
    true,
    false,
    false,
  ]);
});

describe("a command", () => {
  it("gets the push in its environment and on stdin, as text", async () => {
    const file = join(tempFolder(), "out");
    const script =
      "await Bun.write(process.argv[1], JSON.stringify([process.env.BECKON_MESSAGE, await Bun.stdin.json()]))";
    const { update, reports } = pushing({});
    update(aSnapshot([aSession({ name: "$(id) `id` '" })]), {
      command: [process.execPath, "-e", script, file],
    });
    await reports("delivered");
    const [message, push] = JSON.parse(fs.readFileSync(file, "utf8"));
    expect(message).toContain("214 $(id) `id` '");
    expect(push.message).toBe(message);
  });

  it.each([
    [[process.execPath, "-e", "process.exit(3)"], "exited with 3"],
    [["no-such-program-here"], "was not found"],
  ])("that fails is reported with the cause", async (command, cause) => {
    await pushing({ command }, { retryMs: [] }).reports(cause);
  });
});
