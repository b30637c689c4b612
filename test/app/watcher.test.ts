// The wiring, with a real store and timers that the test moves.
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Clock } from "../../src/app/clock.ts";
import { Watcher } from "../../src/app/watcher.ts";
import { configSchema } from "../../src/config/schema.ts";
import { Store } from "../../src/store/store.ts";
import { TestWorld } from "../support/world.ts";

const HOUR = 3_600_000;
let watcher;
let store;
let shown;
let asked;
let looking;
let changed;
let counts;
let outside;

function start() {
  const clock = new Clock(() => Date.now());
  const world = { ...outside.ports(), now: clock.now };
  const settings = {
    config: configSchema.parse({ respectDoNotDisturb: false }),
    refreshInstallState: async () => {},
  };
  const notifier = { show: async ({ title }) => shown.push(title), withdraw: async () => {} };
  const lookedAt = async (places) => places.map(() => asked++ >= 0 && looking);
  store = new Store(join(outside.home, "beckon.db"), () => {});
  watcher = new Watcher({
    world,
    clock,
    store,
    settings,
    notifier,
    lookedAt,
    hasChanged: () => changed,
    gitState: outside.gitState,
  });
  watcher.on("snapshot", ({ attention }) => counts.push(attention));
  watcher.start();
}

beforeEach(async () => {
  vi.useFakeTimers();
  [shown, counts, asked, looking, outside] = [[], [], 0, false, new TestWorld()];
  changed = true;
  outside.spawn(200, ["tool"]);
  start();
  await pass(1000);
});
afterEach(() => {
  store.close();
  vi.useRealTimers();
});

const pass = (ms) => vi.advanceTimersByTimeAsync(ms);
const report = (state, session = "a", pid = undefined) =>
  watcher.engine.report({ payload: { session, state, pid }, env: {}, host: null, pid: null });
const row = (name = "a") => watcher.snapshot().sessions.find(({ sessionId }) => sessionId === name);
const snooze = (name) =>
  watcher.engine.act(watcher.engine.withId(row(name).id), { kind: "snooze" });

it("follows new events, keeps a snooze's length and repeats nothing when the clock is set back", async () => {
  for (const name of ["a", "b", "c"]) report("blocked", name);
  snooze("b");
  await pass(10_000);
  vi.setSystemTime(Date.now() - 5 * HOUR);
  report("done");
  await pass(120_000);
  expect(row().state).toBe("done");
  expect(Date.parse(row("b").snoozedUntil) - Date.now()).toBe(1_200_000 - 130_000);
  expect(Date.now() - Date.parse(row("c").since)).toBe(130_000);
  expect(shown).toEqual(["2 agents need attention"]);
});

it("follows new events when the clock was set back while Beckon was stopped", async () => {
  report("blocked");
  await pass(1000);
  watcher.stop();
  store.close();
  vi.clearAllTimers();
  vi.setSystemTime(Date.now() - 5 * HOUR);
  start();
  await pass(1000);
  report("done");
  expect(row().state).toBe("done");
});

it("keeps the count, gives one summary and leaves the gap out of history when the clock jumps ahead", async () => {
  for (const name of ["a", "b"]) report("blocked", name);
  await pass(10_000);
  vi.setSystemTime(Date.now() + 8 * HOUR);
  await pass(600_000);
  expect(watcher.snapshot().attention).toBe(2);
  expect(shown).toEqual(["2 agents need attention", "2 agents need attention"]);
  expect(
    [...store.history(0)].filter(({ session }) => session === row().id).map(({ state }) => state),
  ).toEqual(["blocked", "unknown", "blocked"]);
});

it("keeps history for ninety days", async () => {
  report("working");
  await pass(1000);
  store.prune(Date.now() + 89 * 24 * HOUR);
  expect([...store.history(0)]).toHaveLength(1);
  store.prune(Date.now() + 91 * 24 * HOUR);
  expect([...store.history(0)]).toEqual([]);
});

it("asks about presence only while something could be counted or announced", async () => {
  report("working", "a", 200);
  await pass(60_000);
  expect(asked).toBe(0);
  report("done", "a", 200);
  await pass(20_000);
  expect(asked).toBeGreaterThan(0);
  await pass(600_000);
  expect(row().seen).toBe(false);
  looking = true;
  await pass(3000);
  expect(row().seen).toBe(true);
  asked = 0;
  await pass(600_000);
  expect(asked).toBe(0);
});

it("neither counts nor announces a pane that the user is looking at, not for a moment", async () => {
  looking = true;
  report("errored", "a", 200);
  await pass(10_000);
  expect([Math.max(...counts), shown, row().seen]).toEqual([0, [], false]);
});

it("asks about presence at every third poll while nothing changes, and at each when it does", async () => {
  report("blocked", "a", 200);
  changed = false;
  await pass(1000);
  asked = 0;
  await pass(9000);
  expect(asked).toBe(3);
  changed = true;
  await pass(3000);
  expect(asked).toBe(6);
});

it("publishes a working agent's steps once a second, and its block at once", async () => {
  const step = (caption) => {
    const payload = { session: "a", state: "working", caption };
    watcher.engine.report({ payload, env: {}, host: null, pid: null });
  };
  step("first");
  await pass(1000);
  const published = [];
  watcher.on("snapshot", ({ sessions: [{ state, caption }] }) => published.push([state, caption]));
  for (const caption of ["second", "third", "fourth"]) {
    step(caption);
    await pass(100);
  }
  await pass(800);
  expect(published).toEqual([["working", "fourth"]]);
  report("blocked");
  await pass(50);
  expect(published.at(-1)[0]).toBe("blocked");
});
