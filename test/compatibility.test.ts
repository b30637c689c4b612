// What a release stored or answered has to hold in every later one. Fields and options may be added, and none may go.
import { Database } from "bun:sqlite";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { Clock } from "../src/app/clock.ts";
import { Watcher } from "../src/app/watcher.ts";
import { COMMANDS } from "../src/cli/commands.ts";
import { loadConfig } from "../src/config/load.ts";
import { DEFAULT_CONFIG } from "../src/config/schema.ts";
import { readHistory } from "../src/store/stopped-history.ts";
import { Store } from "../src/store/store.ts";
import { Beckon, tempFolder } from "./support/beckon.ts";
import { TestWorld } from "./support/world.ts";

const fixture = (name) => join(import.meta.dirname, "fixtures/format-1", name);
const read = (name) => JSON.parse(fs.readFileSync(fixture(name), "utf8"));

/** Each field's path and type, such as ".sessions[].number: number". A null has no type to keep. */
function fieldsOf(value, path = "") {
  if (value === null || value === undefined) return [path];
  if (Array.isArray(value))
    return [`${path}: list`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (typeof value !== "object") return [path, `${path}: ${typeof value}`];
  return [
    path,
    ...Object.entries(value).flatMap(([name, field]) => fieldsOf(field, `${path}.${name}`)),
  ];
}

it("opens a database of the first format whole", async () => {
  const { closedAt, process: living, snapshot, history } = read("stored.json");
  vi.useFakeTimers({ now: closedAt + 1000 });
  const outside = new TestWorld();
  outside.spawn(living.pid, ["tool"], { start: living.start });
  const path = join(outside.home, "beckon.db");
  fs.copyFileSync(fixture("beckon.db"), path);
  const logged = [];
  const store = new Store(path, (message) => logged.push(message));
  onTestFinished(() => {
    store.close();
    vi.useRealTimers();
  });
  const clock = new Clock(() => Date.now());
  const world = { ...outside.ports(), now: clock.now };
  const watcher = new Watcher({
    world,
    clock,
    store,
    settings: { config: DEFAULT_CONFIG },
    notifier: {},
    lookedAt: async () => [],
    gitState: outside.gitState,
  });
  watcher.start();
  expect(watcher.snapshot()).toMatchObject(snapshot);
  expect([...store.history(0)]).toMatchObject(history);
  expect(logged).toEqual([]);

  watcher.engine.report({
    payload: { session: "three", state: "done" },
    env: {},
    host: null,
    pid: null,
  });
  expect(watcher.snapshot().sessions.find(({ name }) => name === "api")).toMatchObject({
    number: 103,
    state: "done",
  });
});

it("brings back no finish of the first format as unread, and keeps the next one so", async () => {
  const world = new TestWorld({ now: read("stored.json").closedAt + 1000 });
  const path = join(world.home, "beckon.db");
  fs.copyFileSync(fixture("beckon.db"), path);
  const database = new Database(path);
  database.run("UPDATE sessions SET row = json_remove(row, '$.marks.seenAt', '$.marks.muted')");
  database.close();
  const till = () => world.snapshot.sessions.find(({ name }) => name === "till");
  const store = new Store(path, (message) => world.log.push(message));
  onTestFinished(() => store.close());
  for (const _start of ["the upgrade", "a later one"]) {
    world.stop();
    world.boot(store);
    expect(till()).toMatchObject({ state: "done", seen: false, unread: false });
  }
  for (const event of ["UserPromptSubmit", "Stop"]) {
    await world.pass(5000);
    world.hook("claude", event, { session_id: till().sessionId });
  }
  await world.pass(5000);
  expect(till()).toMatchObject({ state: "done", unread: true });
});

it("opens a database of the second format whole", () => {
  const { closedAt, snapshot, history } = read("../format-2/stored.json");
  const world = new TestWorld({ now: closedAt + 1000 });
  const path = join(world.home, "beckon.db");
  fs.copyFileSync(fixture("../format-2/beckon.db"), path);
  const store = new Store(path, (message) => world.log.push(message));
  onTestFinished(() => store.close());
  world.stop();
  world.boot(store);
  expect(world.snapshot).toMatchObject(snapshot);
  expect([...store.history(0)]).toMatchObject(history);
  expect(world.log).toEqual([]);
});

it("reads the first format's history while no watcher runs", () => {
  const { history } = read("stored.json");
  const path = join(tempFolder(), "beckon.db");
  fs.copyFileSync(fixture("beckon.db"), path);
  expect([...readHistory(path, 0)].slice(0, history.length)).toMatchObject(history);
});

it("reads every setting of the first format", async () => {
  const written = Bun.JSONC.parse(fs.readFileSync(fixture("config.json"), "utf8"));
  const times = {
    dedupe: 90_000,
    snooze: 5_400_000,
    reminder: 600_000,
    finishAfter: 120_000,
    interruptedAfter: 45_000,
  };
  expect(await loadConfig(fixture("config.json"))).toMatchObject({
    config: { ...written, ...times, push: { ...written.push, after: 300_000 } },
  });
});

it("takes the first API's requests, and answers with all of its fields", async () => {
  const beckon = await new Beckon().start();
  for (const { method, path, body, status, answer } of read("api.json")) {
    const response = await beckon.request(path, { method, body: JSON.stringify(body) });
    expect(response.status, path).toBe(status);
    const now = fieldsOf(status === 204 ? undefined : await response.json());
    expect(
      fieldsOf(answer).filter((field) => !now.includes(field)),
      path,
    ).toEqual([]);
    // A state that lasted no time is in no timeline.
    await Bun.sleep(5);
  }
});

it("has every command, argument and option of the first release", () => {
  for (const [name, { args, options }] of Object.entries(read("commands.json"))) {
    expect((COMMANDS[name].args ?? "").slice(0, args.length), name).toBe(args);
    for (const [option, { type, choices }] of Object.entries(options)) {
      expect(COMMANDS[name].options[option], option).toMatchObject({
        type,
        ...(choices && { choices: expect.arrayContaining(choices) }),
      });
    }
  }
});
