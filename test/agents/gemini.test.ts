// Where no hook told of a request: in a folder that is not trusted, or while Beckon was stopped.
import { describe, expect, it } from "vitest";
import { replay, scenariosOf } from "../support/replay.ts";
import { TestWorld } from "../support/world.ts";

const ASKING = "✋  Action Required (shop)";
const NO_HOOKS = { only: /file|title/ };

describe("with no hooks", () => {
  it.each(["permission-approve", "permission-deny", "question"])(
    "shows the block of %s, and its end",
    async (scenario) => {
      const { checkpoints } = await replay("gemini", scenario, NO_HOOKS);
      const from = checkpoints.findIndex(({ state }) => state === "blocked");
      expect(checkpoints.slice(from).map(({ rows }) => rows[0].state)).toEqual(
        checkpoints.slice(from).map(({ state }) => state),
      );
      expect(checkpoints[from].rows[0].reason).toBe(
        scenario === "question" ? "question" : "permission",
      );
    },
  );

  it.each(scenariosOf("gemini"))("is blocked in %s only when the screen is", async (scenario) => {
    const { checkpoints } = await replay("gemini", scenario, NO_HOOKS);
    expect(
      checkpoints.filter(({ state, rows }) => state !== "blocked" && rows[0]?.state === "blocked"),
    ).toEqual([]);
  });
});

describe("a Gemini from before Beckon's start", () => {
  async function found(title, children = []) {
    const world = new TestWorld();
    world.restart(0, () => {
      world.spawn(200, ["node", "/usr/bin/gemini"]);
      world.spawn(201, ["node", "--max-old-space-size=1", "/usr/bin/gemini"], { parent: 200 });
      for (const [index, argv] of children.entries())
        world.spawn(202 + index, argv, { parent: 201 });
      world.titles.set(200, title);
    });
    await world.pass(10_000);
    return world;
  }

  it.each([
    ["✦  Working… (shop)", "working"],
    ["◇  Ready (shop)", "unknown"],
  ])("is counted and not announced while it asks, until its title is %s", async (title, state) => {
    const world = await found(ASKING, [["node", "mcp-server.js"]]);
    expect(world.row).toMatchObject({ state: "blocked", needsAttention: true });
    expect(world.notices).toEqual([]);
    world.titles.set(200, title);
    await world.pass(1000);
    expect(world.row.state).toBe(state);
  });

  it("is not blocked while a silent command gives it the same title", async () => {
    expect((await found(ASKING, [["bash", "-c", "sleep 600"]])).row.state).toBe("unknown");
  });

  it("has its title read once, and no more while it rests", async () => {
    const world = await found("◇  Ready (shop)");
    await world.pass(60_000);
    expect([world.row.state, world.screenReadings]).toEqual(["unknown", 1]);
  });
});

it.each([
  ["shell-mode", 1, "ready"],
  ["interrupt-tool", 3, "interrupted"],
])("leaves no turn open in %s, by the transcript alone", async (scenario, at, state) => {
  const { checkpoints } = await replay("gemini", scenario, { only: /file/ });
  expect(checkpoints[at]).toMatchObject({ state, said: state });
});

it("follows a transcript of megabytes from before Beckon's start", async () => {
  const world = new TestWorld();
  const write = (line) =>
    world.file(
      ".gemini/tmp/shop/chats/session-1.jsonl",
      { timestamp: world.now, ...line },
      "append",
    );
  world.restart(0, () => {
    world.spawn(200, ["node", "/usr/bin/gemini"]);
    world.file(".gemini/projects.json", { projects: { [world.project]: "shop" } });
    write({ sessionId: "s" });
    write({ type: "info", content: "x".repeat(3 << 20) });
  });
  await world.pass(6000);
  write({ type: "user", content: "build it" });
  expect(world.row).toMatchObject({ state: "working", sessionId: "s" });
});

it("is in the background for as long as a command that it moved there lives", async () => {
  const world = new TestWorld();
  const path = ".gemini/tmp/shop/chats/session-1.jsonl";
  const write = (line) => world.file(path, { timestamp: world.now, ...line }, "append");
  const common = { session_id: "s", transcript_path: write({ sessionId: "s" }) };
  world.spawn(200, ["node", "/usr/bin/gemini"]);
  world.spawn(207, ["bash", "-c", "npm start"], { parent: 200 });
  world.hook("gemini", "BeforeAgent", common, { pid: 200 });
  const resultDisplay = "Command moved to background (PID: 207). Output hidden.";
  const call = { id: "c", name: "run_shell_command", status: "success", resultDisplay };
  write({ type: "gemini", toolCalls: [call] });
  await world.pass(1000);
  world.hook("gemini", "AfterAgent", common, { pid: 200 });
  await world.pass(60_000);
  expect(world.row).toMatchObject({ state: "background", unread: true });
  world.kill(207);
  await world.pass(6000);
  expect(world.row.state).toBe("done");
  world.restart(1000);
  await world.pass(1000);
  expect(world.row.state).toBe("done");
});
