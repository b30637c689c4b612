import { Database } from "bun:sqlite";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { Beckon, ENTRY, eventually } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";

const report = (beckon, session, state = "blocked") =>
  beckon.post("/hooks/custom", { session, state, name: session });
const database = (beckon) => join(beckon.env.BECKON_HOME, "beckon.db");
const health = async (beckon, part) =>
  (await (await beckon.request("/v1/health")).json()).health.find((each) => each.part === part);
const waits = async (beckon) => (await (await beckon.request("/v1/stats")).json()).waits;

async function withMarks(beckon) {
  for (const name of ["a", "b"]) await report(beckon, name);
  await beckon.post("/v1/sessions/a/snooze", { for: "2h" });
  await beckon.post("/v1/sessions/b/rename", { name: "till" });
  for (const action of ["mute", "pin"]) await beckon.post(`/v1/sessions/till/${action}`);
  await report(beckon, "c", "done");
  await beckon.post("/v1/sessions/c/dismiss");
  await beckon.post("/v1/pause", { for: "1h" });
  return beckon.snapshot();
}

describe("kill -9", () => {
  it("loses no session, number, mark or history, and keeps token and port", async () => {
    const beckon = await new Beckon().start();
    const before = await withMarks(beckon);
    const { url, token } = beckon.endpoint;
    await beckon.stop("SIGKILL");
    await beckon.start();
    expect(await beckon.snapshot()).toEqual(before);
    expect(beckon.endpoint).toMatchObject({ url, token });
    expect(await waits(beckon)).toBe(2);
  });

  it("in the middle of writing loses nothing that was acknowledged", async () => {
    const beckon = new Beckon();
    const acknowledged = new Set();
    for (let round = 0; round < 4; round++) {
      await beckon.start();
      const send = async (lane) => {
        for (let index = 0; index < 25; index++) {
          const session = `${round}-${lane}-${index}`;
          if ((await report(beckon, session)).ok) acknowledged.add(session);
          if (lane === 0 && index === 5 + round * 3) beckon.process.kill("SIGKILL");
        }
      };
      await Promise.allSettled([0, 1, 2, 3, 4, 5].map(send));
      await beckon.process.exited;
    }
    await beckon.start();
    expect((await beckon.rows()).map(({ sessionId }) => sessionId)).toEqual(
      expect.arrayContaining([...acknowledged]),
    );
    expect(await health(beckon, "database")).toMatchObject({ ok: true });
  });
});

describe("the database", () => {
  it.each([
    ["no database at all", () => Buffer.from("not a database ".repeat(500))],
    ["damaged behind its header", (bytes) => bytes.fill(0x55, 4096)],
  ])("is set aside when it is %s, and that is said", async (_, damage) => {
    const beckon = await new Beckon().start();
    await report(beckon, "old");
    await beckon.stop();
    const damaged = damage(fs.readFileSync(database(beckon)));
    fs.writeFileSync(database(beckon), damaged);
    await beckon.start();
    await report(beckon, "new");
    const { ok, detail } = await health(beckon, "database");
    expect(ok).toBe(false);
    expect(fs.readFileSync(/set aside as (.*)/.exec(detail)[1])).toEqual(damaged);
    await beckon.stop();
    expect(await beckon.output).toContain("set aside");
    expect(await (await beckon.start()).rows()).toMatchObject([{ name: "new" }]);
  });

  it("is left untouched when it is from a newer Beckon", async () => {
    const beckon = await new Beckon().start();
    await beckon.stop();
    const newer = new Database(database(beckon));
    newer.run("PRAGMA user_version = 99");
    newer.close();
    const bytes = fs.readFileSync(database(beckon));
    await report(await beckon.start(), "a");
    expect((await beckon.snapshot()).attention).toBe(1);
    expect(await health(beckon, "database")).toMatchObject({
      ok: false,
      detail: expect.stringContaining("newer Beckon"),
    });
    await beckon.stop();
    expect(fs.readFileSync(database(beckon))).toEqual(bytes);
  });
});

describe("starting", () => {
  it("several times at once leaves one watcher, and the others say where it is", async () => {
    const beckon = new Beckon();
    const all = [0, 1, 2, 3].map(() => beckon.spawn(["start", "--no-tray"]));
    onTestFinished(() => Promise.all(all.map((child) => child.kill() ?? child.exited)));
    await eventually(() => expect(all.filter(({ exitCode }) => exitCode === 0)).toHaveLength(3));
    const { url, pid } = beckon.endpoint;
    expect(all.find(({ exitCode }) => exitCode === null).pid).toBe(pid);
    for (const child of all.filter(({ exitCode }) => exitCode === 0))
      expect(await child.stdout.text()).toContain(url);
  });

  it("over a stale endpoint whose port is taken moves, and keeps the token", async () => {
    const beckon = await new Beckon().start();
    const { url, token } = beckon.endpoint;
    await beckon.stop("SIGKILL");
    const heard = [];
    const squatter = Bun.serve({
      hostname: "127.0.0.1",
      port: new URL(url).port,
      fetch: (request) => Response.json(heard.push(request.url)),
    });
    onTestFinished(() => squatter.stop(true));
    expect(await beckon.run("status")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not running"),
    });
    await beckon.start();
    expect(beckon.endpoint.token).toBe(token);
    expect(beckon.endpoint.url).not.toBe(url);
    expect(heard).toEqual([]);
  });

  it.each([
    "",
    "{",
    JSON.stringify({ url: "http://127.0.0.1:99999", token: "x", pid: process.pid }),
  ])("over the endpoint file %j works", async (text) => {
    const beckon = new Beckon();
    beckon.write(".beckon/endpoint.json", text);
    expect(await (await beckon.start()).rows()).toEqual([]);
  });
});

describeWith({ unshare: "util-linux" }, "with the machine's limits reached", () => {
  const able = Bun.spawnSync(["unshare", "-Urm", "true"]).success;
  /** Beckon in namespaces of its own, where `prepare` has run. It keeps the pid, and its files are seen through /proc. */
  const confined = (prepare, env) =>
    new Beckon(env, [
      "unshare",
      "-Urm",
      "sh",
      "-c",
      `${prepare} && exec "$@"`,
      "sh",
      process.execPath,
      ENTRY,
    ]);

  it.skipIf(!able)(
    "a full disk stops no counting, and all is written once there is room",
    async () => {
      const beckon = confined(
        'mkdir -p "$BECKON_HOME" && mount -t tmpfs -o size=1m none "$BECKON_HOME"',
      );
      const inside = () => `/proc/${beckon.process.pid}/root${beckon.env.BECKON_HOME}`;
      Object.defineProperty(beckon, "endpoint", {
        get: () => JSON.parse(fs.readFileSync(`${inside()}/endpoint.json`, "utf8")),
      });
      await beckon.start();
      expect(() => fs.writeFileSync(`${inside()}/filler`, Buffer.alloc(2 << 20))).toThrow(/ENOSPC/);
      const before = await withMarks(beckon);
      expect(before.attention).toBe(1);
      expect(await health(beckon, "database")).toMatchObject({
        ok: false,
        remedy: expect.stringContaining("disk space"),
      });
      fs.rmSync(`${inside()}/filler`);
      await eventually(async () => expect((await health(beckon, "database")).ok).toBe(true));
      const after = new Beckon();
      for (const name of ["beckon.db", "beckon.db-wal"])
        after.write(`.beckon/${name}`, fs.readFileSync(`${inside()}/${name}`));
      expect(await (await after.start()).snapshot()).toEqual(before);
      expect(await waits(after)).toBe(2);
    },
  );

  it.skipIf(!able).each(["watches", "instances"])(
    "with no inotify %s left, the live files are polled",
    async (limit) => {
      const beckon = await confined(`echo 0 >/proc/sys/user/max_inotify_${limit}`).start();
      const transcript_path = beckon.write(".claude/projects/shop/s.jsonl", "");
      await beckon.post("/hooks/claude/UserPromptSubmit", { session_id: "s", transcript_path });
      await eventually(async () =>
        expect(await health(beckon, "file events")).toMatchObject({ ok: false }),
      );
      fs.appendFileSync(
        transcript_path,
        `${JSON.stringify({ type: "user", message: { content: "[Request interrupted by user]" } })}\n`,
      );
      await eventually(async () =>
        expect(await beckon.rows()).toMatchObject([{ state: "interrupted" }]),
      );
    },
  );
});

it("stores every change of a storm of hooks, although they share commits", async () => {
  const beckon = await new Beckon().start();
  for (let index = 0; index < 600; index++)
    await report(beckon, "shop", index % 2 ? "blocked" : "working");
  const stored = () => {
    using reader = new Database(database(beckon), { readonly: true });
    return reader.query("SELECT count(*) AS waits FROM transitions WHERE state = 'blocked'").get()
      .waits;
  };
  await eventually(() => expect(stored()).toBe(300));
  await beckon.stop("SIGKILL");
  await beckon.start();
  expect(await beckon.rows()).toMatchObject([{ name: "shop", state: "blocked" }]);
});

describeWith({ nohup: "coreutils" }, "under nohup", () => {
  it("outlives its terminal", async () => {
    const beckon = await new Beckon({}, ["nohup", process.execPath, ENTRY]).start();
    beckon.process.kill("SIGHUP");
    await Bun.sleep(300);
    expect((await report(beckon, "shop")).status).toBe(204);
  });
});
