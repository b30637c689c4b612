import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { COMMANDS } from "../../src/cli/commands.ts";
import { Beckon, eventually } from "../support/beckon.ts";

describe("a call", () => {
  it("of any command with --help prints its usage", async () => {
    const beckon = new Beckon();
    for (const name of Object.keys(COMMANDS))
      expect(await beckon.run(name, "--help")).toMatchObject({
        code: 0,
        stdout: expect.stringContaining(`Usage: beckon ${name}`),
      });
  });

  it("for help lists the commands by task, without those that only Beckon calls", async () => {
    const beckon = new Beckon();
    const { stdout } = await beckon.run("--help");
    expect(stdout).toMatch(/^Set up\n {2}install .*^Go there\n {2}next /ms);
    expect(Object.keys(COMMANDS).filter((name) => !stdout.includes(`\n  ${name} `))).toEqual([
      "stand-in",
      "console-title",
      "far-end",
    ]);
    expect((await beckon.run("completions", "bash")).stdout).not.toContain("far-end");
  });

  it.each([
    "stauts",
    "status --jsno",
    "status --format xml",
    "status extra",
    "focus",
    "rename 101",
    "snooze 101 soon",
    "pause 5",
    "report stuck",
    "switch sound loud",
    "run",
  ])("as wrong as `%s` exits 2", async (line) =>
    expect(await new Beckon().run(...line.split(" "))).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("--help"),
    }),
  );

  it("that needs the watcher exits 1 with the remedy when there is none", async () => {
    const beckon = new Beckon();
    expect(await beckon.run("status")).toMatchObject({
      code: 1,
      stderr: "Beckon is not running.\nStart it with `beckon start --detach`.\n",
    });
    expect(await beckon.run("stop")).toMatchObject({ code: 0 });
  });

  it("goes past a proxy", async () => {
    const heard = [];
    const proxy = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: (request) => Response.json(heard.push(request.url)),
    });
    onTestFinished(() => proxy.stop(true));
    const beckon = await new Beckon({
      HTTP_PROXY: proxy.url.href,
      http_proxy: proxy.url.href,
    }).start();
    expect([(await beckon.run("status", "--format", "short")).stdout, heard]).toEqual(["0\n", []]);
  });
});

it("reports, lists, explains and acts on a session", async () => {
  const beckon = await new Beckon().start();
  const out = async (...args) => (await beckon.run(...args)).stdout;
  await out("report", "working", "--name", "backup", "--agent", "restic");
  await out("report", "blocked", "--reason", "question", "--caption", "which disk?");
  expect(await out("status")).toMatch(
    /^1 agent needs attention\n● 101 backup +restic +has a question +\d+s +which disk\?\n$/,
  );
  expect(JSON.parse(await out("status", "--json"))).toEqual(await beckon.snapshot());
  expect(await out("status", "--format", "tmux")).toContain("1 waiting");
  expect(JSON.parse(await out("status", "--format", "waybar"))).toMatchObject({
    text: "1",
    class: "attention",
  });
  expect(await out("explain", "backup")).toMatch(
    /Rule: the hook told of a request.*ago +hook +a request is open: question/s,
  );
  expect(await beckon.run("focus", "101")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Could not reach 101 backup"),
  });
  expect(await out("snooze", "101", "5m")).toBe("101 backup is snoozed for 5m.\n");
  expect(await out("status")).toMatch(/snoozed, \dm left/);
  expect(await out("next")).toBe("No agent needs attention.\n");
  await out("rename", "101", "night job");
  await out("pin", "night job");
  await out("pause");
  expect(await beckon.snapshot()).toMatchObject({
    paused: true,
    sessions: [{ name: "night job", pinned: true }],
  });
  await out("switch", "finishAlerts", "off");
  expect(await (await beckon.request("/v1/switches")).json()).toMatchObject({
    finishAlerts: false,
    badge: true,
  });
  expect(await out("stop")).toBe("Beckon has stopped.\n");
  expect(await beckon.process.exited).toBe(0);
});

it("follows the count for a bar, also over a restart of the watcher", async () => {
  const beckon = await new Beckon().start();
  const bar = beckon.spawn(["status", "--format", "short", "--follow"]);
  onTestFinished(() => bar.kill());
  const reader = bar.stdout.pipeThrough(new TextDecoderStream()).getReader();
  const next = async () => (await reader.read()).value;
  expect(await next()).toBe("0\n");
  await beckon.post("/hooks/custom", { session: "s", state: "blocked" });
  expect(await next()).toBe("1\n");
  await beckon.stop();
  expect(await next()).toBe("\n");
  await beckon.start();
  expect(await next()).toBe("1\n");
});

it("cuts a long branch in the list, which would widen every row", async () => {
  const beckon = await new Beckon().start();
  beckon.write("shop/.git/HEAD", "ref: refs/heads/dependabot/npm_and_yarn/stripe-14.2.0\n");
  await beckon.run("report", "working", "--cwd", join(beckon.home, "shop"));
  await eventually(async () =>
    expect((await beckon.run("status")).stdout).toContain("shop (dependabot/npm_and_yarn…)"),
  );
});

it("says where all settings are listed when config.json holds only a rule", async () => {
  const [fresh, used] = [new Beckon(), new Beckon()];
  await used.run("rules", "mute", "--agent", "pi");
  expect((await used.run("config")).stderr).toContain("beckon config --defaults");
  expect((await fresh.run("config")).stderr).toBe("");
});

it("gives a tour through the real endpoint, and leaves no made-up agent or wait behind", async () => {
  const beckon = await new Beckon().start();
  const tour = beckon.run("demo", "--step", "1s");
  await eventually(async () => expect((await beckon.snapshot()).attention).toBe(3));
  const { code, stdout } = await tour;
  expect(code).toBe(0);
  for (const row of [/● .*allow npm install\?/, /● .*asks a question/, /✓ .*finished/])
    expect(stdout).toMatch(row);
  expect((await beckon.rows()).map(({ state }) => state)).toEqual(Array(4).fill("exited"));
  expect((await (await beckon.request("/v1/stats")).json()).waits).toBe(0);
});

describe.skipIf(process.platform === "win32")("doctor", () => {
  const doctor = async (beckon, agent) =>
    JSON.parse((await beckon.run("doctor", "--json")).stdout).agents.find(
      (each) => each.agent === agent,
    );

  it.each(["gemini", "pi"])(
    "makes a round trip through what is installed for %s, which leaves no session",
    async (agent) => {
      const beckon = new Beckon({ PATH: "/usr/bin:/bin" });
      await beckon.run("install", agent, "--yes", "--no-login");
      expect(await beckon.run("doctor")).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/✗ watcher.*→ Start it/s),
      });
      await beckon.start();
      expect(await doctor(beckon, agent)).toMatchObject({
        installed: true,
        roundTrip: true,
        lastEventAt: null,
        faults: [],
      });
      expect(await beckon.rows()).toEqual([]);
    },
  );

  it("names a broken hook and a format that is not understood, each with its remedy", async () => {
    const beckon = new Beckon({ PATH: "/usr/bin:/bin" });
    await beckon.run("install", "gemini", "--yes", "--no-login");
    await beckon.start();
    const transcript_path = beckon.write(".gemini/tmp/a/chats/s.jsonl", '{"v2":true}\n'.repeat(30));
    await beckon.post("/hooks/gemini/BeforeAgent", { session_id: "s", transcript_path });
    fs.writeFileSync(join(beckon.env.BECKON_HOME, "hook"), "#!/bin/sh\n");
    expect((await doctor(beckon, "gemini")).faults).toMatchObject([
      {
        detail: expect.stringContaining("did not arrive"),
        remedy: expect.stringContaining("beckon install gemini"),
      },
      {
        detail: expect.stringContaining("transcript is not understood"),
        remedy: expect.stringContaining("carry on"),
      },
    ]);
    expect(await beckon.rows()).toMatchObject([{ state: "working" }]);
  });
});
