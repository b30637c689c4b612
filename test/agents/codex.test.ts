import { beforeEach, expect, it } from "vitest";
import { CodexServer } from "../support/codex-server.ts";
import { replay } from "../support/replay.ts";
import { TestWorld } from "../support/world.ts";

const WAITING = { type: "active", activeFlags: ["waitingOnApproval"] };
let world;
let server;

async function terminal(pid, thread, fields = {}) {
  world.spawn(pid, ["codex"], {
    port: 40_000 + pid,
    tty: `/dev/pts/${pid}`,
    env: { TMUX_PANE: `%${pid}` },
  });
  server.tell("thread/started", { thread: server.know(thread, { port: 40_000 + pid, ...fields }) });
  world.file(`.codex/thread-writer-locks/${thread}.lock`, "");
  await world.pass(1000);
}

async function status(threadId, value) {
  server.tell("thread/status/changed", { threadId, status: value });
  await world.pass(1000);
}

const rows = () =>
  world.rows.map(({ pid, sessionId, state }) => `${pid} ${sessionId} ${state}`).sort();

beforeEach(async () => {
  world = new TestWorld();
  server = new CodexServer(world);
  await terminal(200, "one");
  await terminal(201, "two");
});

it("binds each thread to its own terminal, although the server's hooks carry the first one's variables", async () => {
  world.hook(
    "codex",
    "UserPromptSubmit",
    { session_id: "two" },
    { pid: CodexServer.PID, env: { TMUX_PANE: "%200" } },
  );
  await status("two", WAITING);
  expect(rows()).toEqual(["200 one ready", "201 two blocked"]);
  expect([...world.engine.rows].map((row) => row.surroundings.terminal.env.TMUX_PANE)).toEqual([
    "%200",
    "%201",
  ]);
});

it("shows blocks that began before Beckon did, and announces none", async () => {
  world.stop();
  for (const thread of ["one", "two"]) await status(thread, WAITING);
  world.boot();
  await world.pass(10_000);
  expect(rows()).toEqual(["200 one blocked", "201 two blocked"]);
  expect(world.notices).toEqual([]);
});

it("keeps a block's start over a restart", async () => {
  await status("one", WAITING);
  const [before] = world.rows;
  world.restart(5000);
  await world.pass(20_000);
  expect(world.rows[0]).toEqual(before);
});

it("never answers a request of the server's", async () => {
  server.received.length = 0;
  server.tell("item/commandExecution/requestApproval", { threadId: "one" }, 1);
  await status("one", WAITING);
  expect(server.received).toEqual([]);
});

it("shows the most urgent of a terminal's threads", async () => {
  await status("one", { type: "active", activeFlags: [] });
  server.tell("thread/started", {
    thread: {
      id: "side",
      cwd: world.project,
      port: 40_200,
      ephemeral: true,
      threadSource: "tui_side_chat",
      status: { type: "idle" },
    },
  });
  await world.pass(1000);
  expect(rows()).toEqual(["200 one working", "201 two ready"]);
  await status("side", WAITING);
  expect(rows()).toEqual(["200 side blocked", "201 two ready"]);
});

it("follows a turn whose terminal has left until the server unloads it", async () => {
  await status("one", { type: "active", activeFlags: [] });
  world.kill(200);
  const seen = [];
  for (const next of [
    { type: "active", activeFlags: [] },
    WAITING,
    { type: "idle" },
    { type: "notLoaded" },
  ]) {
    await status("one", next);
    seen.push(world.rows.find(({ sessionId }) => sessionId === "one").state);
  }
  expect(seen).toEqual(["background", "blocked", "done", "exited"]);
});

it("has not caught up after a restart until the feed has renewed a block", async () => {
  await status("one", WAITING);
  world.restart(1000, () => server.know("one", { status: { type: "active", activeFlags: [] } }));
  expect(world.engine.hasCaughtUp).toBe(false);
  await world.pass(100);
  expect([world.engine.hasCaughtUp, world.snapshot.attention]).toEqual([true, 0]);
});

it("does not count a question between two turns of a goal", async () => {
  await status("one", { type: "active", activeFlags: [] });
  const stop = { session_id: "one", last_assistant_message: "What is next?" };
  world.hook("codex", "Stop", stop, { pid: CodexServer.PID });
  server.tell("thread/status/changed", { threadId: "one", status: { type: "idle" } });
  await world.pass(300);
  await status("one", { type: "active", activeFlags: [] });
  await world.pass(2000);
  expect(world.timeline.filter(({ attention }) => attention > 0)).toEqual([]);
});

it("shows the chat that was begun while Beckon was stopped", async () => {
  const { world } = await replay("codex", "new-chat", { down: [10_000, 13_000], until: 14_000 });
  expect(world.row.state).toBe("ready");
});

it("goes on following a failed thread that a rewind unloads and loads again", async () => {
  for (const type of ["systemError", "notLoaded", "systemError"]) await status("one", { type });
  await status("one", WAITING);
  expect(rows()).toEqual(["200 one blocked", "201 two ready"]);
});

it("follows the rollout that a rewind began while Beckon was stopped", async () => {
  const rollout = (name, type) => {
    const timestamp = new Date(world.now).toISOString();
    const line = { timestamp, type: "event_msg", payload: { type } };
    return world.file(`.codex/sessions/${name}.jsonl`, line, "append");
  };
  await terminal(202, "three", { path: rollout("before", "task_complete") });
  world.restart(1000, () => server.know("three", { path: rollout("after", "turn_aborted") }));
  await world.pass(1000);
  expect(rows()).toContain("202 three interrupted");
});

it.each([
  ["a rewind", "one", { type: "task_complete", last_agent_message: "Which name?" }, "done", 1],
  ["a rewind", "one", { type: "turn_aborted" }, "interrupted", 0],
  ["a /clear", "next", { type: "task_complete", last_agent_message: "Done." }, "done", 0],
])("keeps the turn after %s when the feed tells of both late", async (_, id, end, state, count) => {
  const write = (payload) => {
    const line = { timestamp: new Date(world.now).toISOString(), type: "event_msg", payload };
    world.now += 1000;
    return world.file(".codex/sessions/after.jsonl", line, "append");
  };
  write({ type: "task_started" });
  const thread = server.know(id, { port: 40_200, path: write(end) });
  const tell = (type) => server.tell("thread/status/changed", { threadId: id, status: { type } });
  if (id === "next") server.tell("thread/started", { thread });
  else for (const type of ["notLoaded", "idle"]) tell(type);
  for (const type of ["active", "idle"]) tell(type);
  await world.pass(3000);
  expect(rows()).toContain(`200 ${id} ${state}`);
  expect(world.snapshot.attention).toBe(count);
});

it("does not count a cleared thread's failure while a rewind reloads the present one", async () => {
  await status("one", { type: "systemError" });
  const thread = server.know("next", { port: 40_200 });
  server.tell("thread/started", { thread });
  await world.pass(2000);
  const before = world.timeline.length;
  server.tell("thread/status/changed", { threadId: "next", status: { type: "notLoaded" } });
  await world.pass(400);
  await status("next", { type: "idle" });
  await world.pass(2000);
  expect(world.timeline.slice(before - 1).map(({ attention }) => attention)).toEqual([0]);
});

it("renews a known thread's status without waiting for a terminal that does not answer", async () => {
  await terminal(202, "three", { path: world.file(".codex/sessions/three.jsonl", "") });
  world.restart(1000, () => {
    server.know("three", { status: WAITING });
    const { connect } = world;
    world.connect = (path, events) => {
      const link = connect(path, events);
      const send = (message) => message.method === "mcpServerStatus/list" || link.send(message);
      return { ...link, send };
    };
  });
  await world.pass(500);
  expect(rows()).toContain("202 three blocked");
});

it("has not caught up with a failure until a thread that may have replaced it is bound", async () => {
  await status("one", { type: "systemError" });
  const held = [];
  world.restart(5000, () => {
    server.know("next", { port: 40_200, createdAt: world.now / 1000 + 3 });
    const { connect } = world;
    world.connect = (path, events) => {
      const link = connect(path, events);
      const isSlow = ({ method, params }) =>
        method === "mcpServerStatus/list" && params.threadId === "next";
      const send = (message) =>
        isSlow(message) ? held.push(() => link.send(message)) : link.send(message);
      return { ...link, send };
    };
  });
  await world.pass(1000);
  expect(world.engine.hasCaughtUp).toBe(false);
  for (const send of held) send();
  await world.pass(100);
  expect([world.engine.hasCaughtUp, rows()[0]]).toEqual([true, "200 next ready"]);
});

it("has not caught up while a stored block stands in for a failure that has yet to settle", async () => {
  await status("one", WAITING);
  world.restart(1000, () => server.know("one", { status: { type: "systemError" } }));
  await world.pass(100);
  expect(world.engine.hasCaughtUp).toBe(false);
  await world.pass(500);
  expect([world.engine.hasCaughtUp, rows()[0]]).toEqual([true, "200 one errored"]);
});
