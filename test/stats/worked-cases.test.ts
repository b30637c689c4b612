// What happens, second by second, and the figures that follow, through the real watcher and store.
import { Database } from "bun:sqlite";
import * as fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { summarize } from "../../src/stats/summary.ts";
import { timeline } from "../../src/stats/timeline.ts";
import { Store } from "../../src/store/store.ts";
import { claudeIn } from "../support/claude.ts";
import { Inbox } from "../support/inbox.ts";
import { history, MINUTE } from "./history.ts";

let world;
beforeEach(() => {
  world = new Inbox();
});

const stats = (from = 0) => summarize(world.store.history(from), from, world.now);
const command = (name, waits, seconds) => ({ name, waits, waitedMs: seconds * 1000 });

function onDisk() {
  const path = join(world.home, "beckon.db");
  const store = new Store(path, (line) => world.log.push(line));
  onTestFinished(() => store.close());
  world.stop();
  world.boot(store);
  return path;
}

describe("waiting", () => {
  it("is 6 s for a block that is the first thing heard, and then 4 s of work", async () => {
    await world.report("shop", "blocked", 6000);
    await world.report("shop", "working", 4000);
    expect(await stats()).toMatchObject({ waits: 1, waitedMs: 6000, workedMs: 4000 });
  });

  it("includes a reply that asks, also while it is looked at, and until it is dismissed", async () => {
    await world.report("shop", "working", 4000);
    await world.tell("shop", [{ kind: "ended", outcome: "done" }]);
    await world.tell("shop", [{ kind: "replied", asks: true }], 20_000);
    world.look(true);
    await world.pass(10_000);
    world.look(false);
    await world.pass(30_000);
    world.act("dismiss");
    await world.pass(MINUTE);
    const byRequest = [command("question", 1, 60)];
    expect(await stats()).toMatchObject({ waits: 1, waitedMs: MINUTE, unreadMs: 0, byRequest });
    const { lanes } = await timeline(world.store.history(0), 0, world.now);
    expect(lanes[0].waitedMs).toBe(MINUTE);
  });

  it("is the same for an agent whose hooks begin with a request", async () => {
    const claude = claudeIn(world).block();
    await world.pass(6000);
    claude.approve();
    await world.pass(4000);
    expect(await stats()).toMatchObject({ waits: 1, waitedMs: 6000, workedMs: 4000 });
  });

  it("is two waits for two requests back to back, each under its own name", async () => {
    await world.report("shop", "blocked", 3000, { caption: "running make" });
    await world.report("shop", "blocked", 5000, { caption: "running git push" });
    await world.report("shop", "done");
    expect(await stats()).toMatchObject({
      waits: 2,
      medianWaitMs: 4000,
      commands: [command("running git push", 1, 5), command("running make", 1, 3)],
    });
  });

  it("is two waits for two alike requests that were open together", async () => {
    await world.report("shop", "working");
    const ask = (id) => ({ kind: "asked", id, reason: "permission", caption: "running ls" });
    await world.tell("shop", [ask("a"), ask("b")], 3000);
    await world.tell("shop", [{ kind: "answered", id: "a" }], 2000);
    await world.tell("shop", [{ kind: "answered", id: "b" }], 1000);
    expect(await stats()).toMatchObject({ waits: 2, waitedMs: 5000, longestWaitMs: 3000 });
  });

  it("adds up over agents, and counts once by the clock", async () => {
    await world.report("shop", "blocked", 2000);
    await world.report("api", "blocked", 3000);
    await world.report("shop", "done", 1000);
    await world.report("api", "done");
    expect(await stats()).toMatchObject({ waitedMs: 9000, anyWaitedMs: 6000 });
  });

  it("leaves out 90 s in which Beckon was stopped", async () => {
    await world.report("shop", "blocked", 5000);
    world.restart(90_000);
    await world.report("shop", "working");
    expect(await stats()).toMatchObject({ waits: 1, waitedMs: 5000 });
  });

  it.each([
    [5, 4],
    [3600, 3540],
  ])("of %i s is cut at a kill, or at most a minute before it", async (seconds, least) => {
    onDisk();
    await world.report("shop", "blocked", seconds * 1000);
    world.timers.clear();
    world.now += 90_000;
    world.boot(world.store);
    await world.report("shop", "working");
    const waited = (await stats()).waitedMs / 1000;
    expect(waited).toBeGreaterThanOrEqual(least);
    expect(waited).toBeLessThanOrEqual(seconds);
  });

  it("is cut to the period, also for a wait that began before it and still stands", async () => {
    await world.report("gone", "blocked");
    await world.report("shop", "blocked", 10_000);
    const from = world.now;
    await world.pass(3000);
    world.act("forget", world.named("gone"));
    await world.pass(4000);
    expect(await stats(from)).toMatchObject({ waits: 2, waitedMs: 10_000, anyWaitedMs: 7000 });
  });
});

it("times finished work until it is seen, and draws it as one span", async () => {
  await world.report("shop", "working", 2000);
  await world.report("shop", "done", 40_000);
  world.act("dismiss");
  await world.pass(60_000);
  expect(await stats()).toMatchObject({ waits: 0, unreadMs: 40_000, workedMs: 2000 });
  const { lanes } = await timeline(world.store.history(0), 0, world.now);
  expect(lanes[0].spans.map(({ state }) => state)).toEqual(["working", "done"]);
});

it("groups by project, and lists a renamed session's past under its new name", async () => {
  const inShop = { name: undefined, cwd: "/src/shop" };
  await world.report("a", "blocked", 3000, inShop);
  await world.report("a", "working", 0, inShop);
  await world.report("b", "blocked", 2000, inShop);
  world.act({ kind: "rename", name: "cart" }, world.named("a"));
  expect(await stats()).toMatchObject({
    byProject: [command("shop", 2, 5)],
    byName: [command("cart", 1, 3)],
  });
});

it("writes nothing in ten minutes in which nothing changes", async () => {
  const path = onDisk();
  claudeIn(world, { pid: 200 }).block().status("waiting");
  claudeIn(world, { id: "s2", pid: 201 }).prompt().status("busy");
  await world.report("stopped", "interrupted", 0, { pid: world.spawn(202, ["tool"]).pid });
  world.inFront = new Set([200, 202]);
  await world.pass(MINUTE);
  const written = () => fs.readFileSync(`${path}-wal`, "hex");
  const before = written();
  await world.pass(10 * MINUTE);
  expect(written() === before).toBe(true);
});

it("does not even mark that it runs while every session rests", async () => {
  const path = onDisk();
  await world.report("fresh", "ready");
  world.act("dismiss", await world.report("shop", "done"));
  await world.pass(MINUTE);
  const before = fs.statSync(`${path}-alive`).mtimeMs;
  await world.pass(10 * MINUTE);
  expect(fs.statSync(`${path}-alive`).mtimeMs).toBe(before);
});

it("records nothing of a running session from when a rule hides it until the rule goes", async () => {
  const setRules = (rules) => {
    world.config.rules = rules;
    world.watcher.refresh();
  };
  await world.report("shop", "blocked", 2000);
  setRules([{ agent: "claude", hide: true }]);
  const recorded = [...world.store.history(0)];
  await world.report("shop", "working", 5000);
  world.restart(5000);
  await world.report("shop", "blocked", 5000, { caption: "running secret" });
  expect([...world.store.history(0)]).toEqual(recorded);
  setRules([]);
  await world.pass(3000);
  expect(await stats()).toMatchObject({ waits: 2, waitedMs: 5000, workedMs: 0 });
});

describe("a long history", () => {
  const ROWS = 5000;
  function filled() {
    const path = onDisk();
    const states = ["blocked", "working"];
    const rows = Array.from({ length: ROWS }, (_, minute) => [minute, "a", states[minute % 2]]);
    for (const transition of history(...rows)) world.store.putTransition(transition);
    world.store.flush();
    return path;
  }

  it("is summed whole, and lets other work in on the way", async () => {
    filled();
    const order = [];
    setImmediate(() => order.push("hook"));
    const { waits, waitedMs } = await summarize(world.store.history(0), 0, ROWS * MINUTE);
    expect([waits, waitedMs, order]).toEqual([ROWS / 2, (ROWS / 2) * MINUTE, ["hook"]]);
  });

  it("is dropped a page at a time once it is too old", async () => {
    using database = new Database(filled());
    const left = () => database.query("SELECT count(*) FROM transitions").values()[0][0];
    await world.pass(500);
    expect(left()).toBe(ROWS - 1000);
    await world.pass(5000);
    expect(left()).toBe(0);
  });
});
