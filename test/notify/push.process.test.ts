import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { Announcer } from "../../src/app/announcer.ts";
import { DEFAULT_CONFIG } from "../../src/config/schema.ts";
import { channelsOf } from "../../src/notify/push-channels.ts";
import { isLoopback } from "../../src/notify/push-http.ts";
import { composePush } from "../../src/notify/push-wording.ts";
import { Store } from "../../src/store/store.ts";
import { eventually, tempFolder } from "../support/beckon.ts";
import { mockService } from "../support/push-services.ts";
import { aSession, aView } from "../support/sessions.ts";

const HOUR = 3_600_000;
const blocked = aSession({ since: new Date(10 * HOUR).toISOString() });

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

/** An announcer with real channels, on a clock that jumps from one deadline to the next. */
function pushing(channels, { store = new Store(":memory:"), session = blocked, setBackMs } = {}) {
  const logged = [];
  let now = Date.parse(session.since) + 1;
  let config;
  let others = [];
  const configure = (push) => {
    config = {
      ...DEFAULT_CONFIG,
      announce: [],
      push: { ...DEFAULT_CONFIG.push, after: 0, ...push },
    };
  };
  const wake = () => {
    for (
      let at = now;
      at < Infinity;
      at = announcer.step(
        [session, ...others].map((each) => aView(each)),
        now,
      )
    )
      now = at;
  };
  configure(channels);
  const log = (line) => logged.push(line);
  const notifier = { show: async () => true, withdraw: async () => {} };
  const parts = { notifier, store, log, config: () => config, now: () => now, wake };
  const announcer = new Announcer(parts, setBackMs);
  wake();
  const health = () => announcer.health();
  return {
    store,
    logged,
    now: () => now,
    health,
    reports: (detail) => eventually(() => expect(health()[0].detail).toMatch(detail)),
    update(next, push, beside = []) {
      [session, others] = [next, beside];
      if (push) configure(push);
      wake();
    },
    setClockBack(ms) {
      now -= ms;
      session = earlier(session, ms);
      announcer.shift(-ms);
      wake();
    },
  };
}

const earlier = (session, ms) => ({
  ...session,
  since: new Date(Date.parse(session.since) - ms).toISOString(),
});

describe("a block that was pushed", () => {
  const next = { ...blocked, since: new Date(6 * HOUR).toISOString(), name: "next" };
  const namesIn = (requests) => requests.map(({ body }) => JSON.parse(body).sessions[0].name);

  it("is not pushed again when the clock is set back, and the next one is", async () => {
    const { url, requests } = listener();
    const { reports, setClockBack, update } = pushing({ webhook: { url } });
    await reports("delivered");
    setClockBack(5 * HOUR);
    update(next);
    await eventually(() => expect(namesIn(requests)).toEqual(["shop", "next"]));
  });

  it("is not pushed again when the clock was set back while Beckon was stopped", async () => {
    const { url, requests } = listener();
    const { reports, store } = pushing({ webhook: { url } });
    await reports("delivered");
    const session = earlier(blocked, 5 * HOUR);
    pushing({ webhook: { url } }, { store, session, setBackMs: -5 * HOUR }).update(next);
    await eventually(() => expect(namesIn(requests)).toEqual(["shop", "next"]));
  });

  it("is not pushed again after an upgrade from the first release's note", async () => {
    const { url, requests } = listener();
    const store = new Store(":memory:");
    store.putNote("pushed", { [blocked.id]: blocked.since });
    store.flush();
    pushing({ webhook: { url } }, { store }).update(earlier({ ...blocked, name: "next" }, -HOUR));
    await eventually(() => expect(namesIn(requests)).toEqual(["next"]));
  });
});

describe("a webhook", () => {
  it("gets JSON with the user's headers, once for one block", async () => {
    const { url, requests } = listener();
    const { update, reports } = pushing({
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
    [500, 4],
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
    update(aSession({ state: "working" }));
    await reports("failed");
    await Bun.sleep(100);
    expect(requests).toHaveLength(1);
  });

  it("names a header that HTTP does not allow without quoting it, and starts again with new settings", async () => {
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

describe("a service that asks for a wait", () => {
  it.each([
    ["60", 60_000],
    ["1", 5000],
    ["86400", HOUR],
  ])("by Retry-After: %s is left alone for %i ms", async (seconds, ms) => {
    const times = [];
    const { url } = listener((count) => {
      times.push(now());
      return new Response(null, {
        status: count === 1 ? 429 : 200,
        headers: { "retry-after": seconds },
      });
    });
    const { reports, now } = pushing({ webhook: { url } });
    await reports("delivered");
    // A push also waits 1.5 s for others to join it.
    expect(times[1] - times[0]).toBe(ms + 1500);
  });
});

describe.each(["ntfy", "discord", "telegram"])("a push through %s", (name) => {
  it("stays while its block is open, and is withdrawn once that is answered", async () => {
    const { settings, messages } = mockService(name);
    const { reports, update } = pushing(settings);
    await reports("delivered");
    update({ ...blocked, needsAttention: false, seen: true });
    update({ ...blocked, state: "unknown" });
    update(blocked);
    update({ ...blocked, id: "other", name: "other" }, undefined, [blocked]);
    await eventually(() => expect(messages.size).toBe(2));
    update({ ...blocked, id: "other", name: "other" }, undefined, [
      { ...blocked, state: "working" },
    ]);
    await eventually(() =>
      expect([...messages.values()]).toEqual([expect.stringContaining("other")]),
    );
  });
});

it("lets no channel that hangs hold up another", async () => {
  const [hung, well] = [listener(() => new Promise(() => {})), listener()];
  pushing({ ntfy: { url: hung.url }, webhook: { url: well.url } });
  await eventually(() => expect([hung.requests.length, well.requests.length]).toEqual([1, 1]));
});

it("gives up on a channel at the time limit", async () => {
  const [channel] = channelsOf({ ntfy: { url: listener(() => new Promise(() => {})).url } }, 50);
  const { cause } = await channel.send(composePush([], [], 0));
  expect(cause).toContain("did not answer in time");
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
    update(
      { ...blocked, name: "$(id) `id` '" },
      {
        command: [process.execPath, "-e", script, file],
      },
    );
    await reports("delivered");
    const [message, push] = JSON.parse(fs.readFileSync(file, "utf8"));
    expect(message).toContain("214 $(id) `id` '");
    expect(push.message).toBe(message);
  });

  it.each([
    [[process.execPath, "-e", "process.exit(3)"], "exited with 3"],
    [["no-such-program-here"], "was not found"],
  ])("that fails is reported with the cause", async (command, cause) => {
    await pushing({ command }).reports(cause);
  });
});
