// Inputs from public bug reports on similar tools, for the agents other than Claude and Codex.
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ampPlugin } from "../../src/agents/amp/plugin.ts";
import { opencodePlugin } from "../../src/agents/opencode/plugin.ts";
import { PLUGIN_HELPERS } from "../../src/agents/plugins/helpers.ts";
import { TestWorld } from "../support/world.ts";

const HOUR_MS = 3_600_000;

function outboxOf(world, agent, pid) {
  const sent = [];
  const send = (event) => {
    sent.push(JSON.stringify(event));
    world.hook(agent, null, JSON.parse(sent.at(-1)), { pid });
  };
  return { send, sent };
}

describe.each(["opencode", "kilo"])("a retry of %s", (agent) => {
  async function retryingIn(ms) {
    const world = new TestWorld();
    world.spawn(200, [agent]);
    const hooks = await opencodePlugin(outboxOf(world, agent, 200), PLUGIN_HELPERS)({});
    async function tell(status) {
      await hooks.event({
        event: { type: "session.status", properties: { sessionID: "s", status } },
      });
      await world.pass(1000);
    }
    await tell({ type: "busy" });
    const next = world.now + ms;
    await tell({ type: "retry", attempt: 1, next });
    return { world, tell, next };
  }

  it("is work while its next try is near", async () => {
    expect((await retryingIn(4 * 60_000)).world.row).toMatchObject({ agent, state: "working" });
  });

  it.each([
    ["busy", "working"],
    ["idle", "interrupted"],
  ])("is a rate limit while its next try is hours away, until it is %s", async (type, state) => {
    const { world, tell, next } = await retryingIn(10 * HOUR_MS);
    expect(world.row).toMatchObject({
      state: "errored",
      reason: "rate_limit",
      needsAttention: true,
      resetsAt: new Date(next).toISOString(),
    });
    if (type === "idle")
      await world.hook(
        agent,
        "message.updated",
        { properties: { sessionID: "s", info: { role: "assistant" } } },
        { pid: 200 },
      );
    await tell({ type });
    expect(world.row).toMatchObject({ state, resetsAt: null });
  });
});

describe("Copilot in autopilot", () => {
  const input = join(import.meta.dirname, "../fixtures/inputs/copilot-autopilot.jsonl");
  const lines = fs.readFileSync(input, "utf8").trim().split("\n");

  const step = (second, ...lines) =>
    [{ type: "assistant.turn_start" }, ...lines, { type: "assistant.turn_end" }].map((line) =>
      JSON.stringify({ ...line, timestamp: `2026-06-01T09:01:${second}.000Z` }),
    );
  const answer = (data) => ({ type: "assistant.message", data: { content: "Painted.", ...data } });

  it.each([
    ["calls its task complete", lines],
    ["answers once more after that", [...lines, ...step(31, answer({ toolRequests: [] }))]],
    ["takes an empty step after that", [...lines, ...step(31)]],
    ["is not continued", lines.slice(0, 5)],
    ["lists no tools in its last answer", [...lines.slice(0, 6), ...step(31, answer())]],
  ])("is done by the transcript alone when it %s", async (_how, played) => {
    const world = new TestWorld();
    world.spawn(200, ["copilot"]);
    world.file(".copilot/session-state/s/inuse.200.lock", "200");
    world.file(".copilot/open-sessions-state.json", { s: { openedAt: world.now } });
    for (const line of played) {
      await world.pass(Date.parse(JSON.parse(line).timestamp) - world.now);
      world.file(".copilot/session-state/s/events.jsonl", line, "append");
    }
    await world.pass(15_000);
    expect(world.row.state).toBe("done");
    expect(world.titlesShown).toHaveLength(1);
  });

  it("works on through a long step that began in the millisecond in which the last ended", async () => {
    const world = new TestWorld();
    world.spawn(200, ["copilot"]);
    world.file(".copilot/session-state/s/inuse.200.lock", "200");
    world.file(".copilot/open-sessions-state.json", { s: { openedAt: world.now } });
    for (const line of [...lines.slice(0, 6), ...step(31), step(31)[0]]) {
      await world.pass(Date.parse(JSON.parse(line).timestamp) - world.now);
      world.file(".copilot/session-state/s/events.jsonl", line, "append");
    }
    await world.pass(15_000);
    expect([world.row.state, world.titlesShown]).toEqual(["working", []]);
  });

  it.each([
    ["calls its task complete", lines],
    ["runs out of continuations", lines.slice(0, 5)],
  ])("works throughout, and is done when it %s", async (_how, played) => {
    const world = new TestWorld();
    world.spawn(200, ["copilot"]);
    const openedAt = new Date(world.now).toISOString();
    const list = (working) =>
      world.file(".copilot/open-sessions-state.json", {
        s: { openedAt, refreshedAt: new Date(world.now).toISOString(), working },
      });
    world.file(".copilot/session-state/s/inuse.200.lock", "200");
    list(false);
    for (const line of played) {
      const { type, timestamp } = JSON.parse(line);
      await world.pass(Date.parse(timestamp) - world.now);
      world.file(".copilot/session-state/s/events.jsonl", line, "append");
      if (type === "user.message") list(true);
      if (type === "assistant.turn_end")
        world.hook("copilot", "agentStop", { sessionId: "s" }, { pid: 200 });
    }
    await world.pass(300);
    list(false);
    await world.pass(10_000);
    expect(world.timeline.map(({ said }) => said)).toEqual(["gone", "ready", "working", "done"]);
    expect(world.titlesShown).toHaveLength(1);
  });
});

describe("an agent under another name", () => {
  const CURSOR = "/home/dev/.local/share/cursor-agent/versions/1/index.js";

  it.each([
    ["kimi", ["kimi-code"]],
    ["cursor", ["agent", "--use-system-ca", CURSOR]],
    ["opencode", ["/nix/store/a/bin/.opencode-wrapped"]],
  ])("is found as %s, with its pid", async (agent, argv) => {
    const world = new TestWorld();
    world.spawn(200, argv);
    world.spawn(300, ["droid", "daemon"]);
    world.spawn(301, ["agy", "--bg-updater"]);
    await world.pass(5000);
    expect(world.row).toMatchObject({ agent, pid: 200 });
  });

  it("is Amp itself, and not the child that runs its plugin", async () => {
    const world = new TestWorld();
    world.spawn(200, ["amp"]);
    world.spawn(201, ["/lib/@ampcode/cli/bin/amp.exe", "run", "/a/plugin-runtime.ts"], {
      parent: 200,
    });
    const outbox = outboxOf(world, "amp", 201);
    const handlers = {};
    ampPlugin(
      outbox,
      PLUGIN_HELPERS,
    )({ on: (name, handler) => Object.assign(handlers, { [name]: handler }) });
    const listeners = new Set();
    const subscribe = (listener) =>
      listeners.add(listener) && { unsubscribe: () => listeners.delete(listener) };
    const thread = { id: "T-1" };

    handlers["agent.start"]({ thread, message: "PRIVATE" }, { thread: { state: { subscribe } } });
    for (const [said, state] of [
      ["awaiting-approval", "blocked"],
      ["running", "working"],
    ]) {
      for (const listener of listeners) listener(said);
      await world.pass(6000);
      expect(world.row).toMatchObject({ agent: "amp", pid: 200, state });
    }
    const messages = [{ role: "assistant", content: [{ type: "text", text: "PRIVATE?" }] }];
    handlers["agent.end"]({ thread, status: "done", messages });
    await world.pass(1000);
    expect(world.row).toMatchObject({ state: "done", reason: "question" });
    expect([listeners.size, outbox.sent.join().includes("PRIVATE")]).toEqual([0, false]);
  });
});
