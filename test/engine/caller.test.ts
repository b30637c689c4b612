import { beforeEach, describe, expect, it } from "vitest";
import { agentNamed } from "../../src/agents/catalog.ts";
import { claudeIn } from "../support/claude.ts";
import { TestWorld } from "../support/world.ts";

let world;
beforeEach(() => {
  world = new TestWorld();
});

function prompt(agent, request, payload = {}) {
  world.engine.hook(agentNamed(agent), {
    event: "UserPromptSubmit",
    payload: { session_id: "s1", cwd: world.project, ...payload },
    env: {},
    host: null,
    ...request,
  });
  world.observe();
}
const rows = () => world.rows.map(({ pid, state }) => `${pid} ${state}`).sort();

describe("a hook from a sandbox with pids of its own", () => {
  const fromSandbox = { pid: 2, ancestors: [{ pid: 2, start: "3000" }], env: { CLAUDE_PID: "2" } };

  it("reaches the process that it came from, and not the one with that pid here", async () => {
    world.spawn(2, ["claude"]);
    world.spawn(300, ["claude"], { innerPids: [2] });
    prompt("claude", fromSandbox);
    await world.pass(6000);
    expect(rows()).toEqual(["2 unknown", "300 working"]);
  });

  it("gets a row with no process where the sandbox cannot be seen into", async () => {
    world.spawn(2, ["claude"]);
    prompt("claude", fromSandbox);
    await world.pass(6000);
    expect(rows()).toEqual(["2 unknown", "null working"]);
  });
});

describe("a first hook whose shell has ended before it is read", () => {
  it("is traced through the ancestors that still live", async () => {
    for (const pid of [300, 301]) world.spawn(pid, ["qwen"]);
    const ancestors = [999, 301].map((pid) => ({ pid, start: `${pid}0` }));
    prompt("qwen", { pid: 999, ancestors });
    await world.pass(6000);
    expect(rows()).toEqual(["300 unknown", "301 working"]);
  });

  it("goes by folder and terminal where it names none, and its row ends with the agent", async () => {
    for (const pid of [300, 301]) world.spawn(pid, ["qwen"], { env: { TMUX_PANE: `%${pid}` } });
    prompt("qwen", { pid: 999, env: { TMUX_PANE: "%301" } });
    await world.pass(6000);
    expect(rows()).toEqual(["300 unknown", "301 working"]);
    world.kill(301);
    await world.pass(2000);
    expect(rows()).toEqual(["300 unknown", "301 crashed"]);
  });

  it("never takes over a session that is known already", () => {
    world.spawn(300, ["qwen"]);
    prompt("qwen", { pid: 300 });
    prompt("qwen", { pid: 999 }, { session_id: "a script's" });
    expect(world.rows.find(({ pid }) => pid === 300).sessionId).toBe("s1");
  });
});

describe("Ctrl+Z", () => {
  const suspend = async (stopped) => {
    world.processes.get(200).stopped = stopped;
    await world.pass(2100);
  };

  it("interrupts a turn until `fg`", async () => {
    claudeIn(world, { pid: 200 }).status("busy").prompt();
    await suspend(true);
    expect(world.row).toMatchObject({ state: "interrupted", reason: "suspended" });
    await suspend(false);
    expect(world.row).toMatchObject({ state: "working", reason: null });
  });

  it("leaves a finished turn finished", async () => {
    claudeIn(world, { pid: 200 }).prompt().hook("Stop");
    await suspend(true);
    expect(world.row.state).toBe("done");
  });
});
