// Several sessions in one terminal, and terminals that are attached to a server.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { TestWorld } from "../support/world.ts";

const PID = 200;
const screen = (name) =>
  readFileSync(join(import.meta.dirname, `../fixtures/screens/opencode/${name}.none.txt`), "utf8");

let world;
beforeEach(() => {
  world = new TestWorld();
});

/** A session whose plugin runs in the process `PID`. */
function session(sessionID, directory = world.project) {
  const send = (type, properties = {}) => {
    const payload = { type, directory, properties: { sessionID, ...properties } };
    world.hook("opencode", null, payload, { pid: PID });
  };
  return {
    async prompt() {
      send("chat.message");
      send("session.status", { status: { type: "busy" } });
      await world.pass(2000);
    },
    async end({ asks = false, error = undefined } = {}) {
      send("message.part.updated", { part: { type: "text", asks } });
      if (error) send("session.error", { error });
      send("session.status", { status: { type: "idle" } });
      await world.pass(2000);
    },
  };
}

describe("two sessions in one terminal", () => {
  beforeEach(async () => {
    world.spawn(PID, ["opencode"]);
    await session("first").prompt();
    await session("second").prompt();
  });

  it.each([
    ["first", "second"],
    ["second", "first"],
  ])("finish once, when the %s has ended and then the %s", async (one, other) => {
    await session(one).end();
    expect(world.row).toMatchObject({ state: "working", sessionId: other, unread: false });
    await session(other).end();
    expect(world.timeline.map(({ said }) => said)).toEqual(["gone", "working", "done"]);
  });

  it.each([
    ["done", { asks: true }],
    ["errored", { error: { name: "APIError" } }],
  ])("count as %s beside a running one, where the end needs the user", async (state, end) => {
    await session("second").end(end);
    expect(world.row).toMatchObject({ state, needsAttention: true });
  });
});

describe("/new", () => {
  async function show(title, name) {
    world.titles.set(PID, title);
    world.screens.set(PID, screen(name));
    await world.pass(16_000);
  }
  beforeEach(async () => {
    world.spawn(PID, ["opencode"]);
    await session("first").prompt();
  });

  it("leaves a question behind, and the session can be taken up again", async () => {
    await session("first").end({ asks: true });
    await show("OC | Colours", "question-done");
    expect(world.row.needsAttention).toBe(true);
    await show("OpenCode", "home");
    expect(world.row).toMatchObject({ state: "ready", needsAttention: false });
    await session("first").prompt();
    expect(world.row.state).toBe("working");
  });

  it("in mid-turn does not hide the finish", async () => {
    await show("OpenCode", "home");
    await session("first").end();
    await show("OpenCode", "home");
    expect(world.row).toMatchObject({ state: "done", unread: true });
  });

  it("is not taken from the title of a session that has none yet", async () => {
    await session("first").end();
    await show("OC | Colours", "question-done");
    await show("OpenCode", "question-done");
    expect(world.row.state).toBe("done");
  });
});

describe("a terminal that is attached to a server", () => {
  const URL = "http://127.0.0.1:4567";
  const serve = (command = "serve") => world.spawn(PID, ["opencode", command], { port: 4567 });
  const attach = (pid, ...args) => world.spawn(pid, ["opencode", "attach", ...args]);

  it("is its session's process, and a later one takes the session up", async () => {
    serve();
    attach(300, URL);
    await session("one").prompt();
    await session("one").end();
    expect(world.row).toMatchObject({ state: "done", pid: 300 });
    world.kill(300);
    await world.pass(2000);
    expect(world.row.state).toBe("exited");
    attach(301, URL, "--continue");
    await session("one").prompt();
    expect(world.row).toMatchObject({ state: "working", pid: 301 });
  });

  it("takes up a session whose last row has left the list", async () => {
    serve();
    attach(300, URL);
    await session("one").prompt();
    await session("one").end();
    world.kill(300);
    await world.pass(120_000);
    attach(301, URL, "--continue");
    await session("one").prompt();
    expect(world.row).toMatchObject({ state: "working", pid: 301 });
  });

  it("leaves a running turn to the server", async () => {
    serve();
    attach(300, URL);
    await session("one").prompt();
    world.kill(300);
    await world.pass(2000);
    expect(world.row).toMatchObject({ state: "background", pid: null });
  });

  it.each([
    ["its port", "serve", ["http://localhost:9999"], [URL], 301],
    ["its host", "serve", ["http://far.example:4567"], [URL], 301],
    ["its folder", "serve", [URL, "--dir", "../blog"], [URL], 301],
    ["the session that it names", "web", [URL], [URL, "-s", "one"], 301],
    ["nothing, of two alike", "serve", [URL], [URL], null],
    ["nothing, where a browser may have asked", "web", ["http://localhost:9999"], [URL], null],
  ])("is told from another by %s", async (_, command, other, own, pid) => {
    serve(command);
    attach(300, ...other);
    attach(301, ...own);
    await session("one").prompt();
    expect(world.row).toMatchObject({ state: "working", pid });
  });
});
