import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { explain } from "../../src/sessions/explain.ts";
import { TestWorld } from "../support/world.ts";

const screen = (name) =>
  fs.readFileSync(join(import.meta.dirname, "../fixtures/screens", `${name}.txt`), "utf8");
const PID = 200;

async function started(argv, text, settings) {
  const world = new TestWorld({ settings });
  await world.pass(1000);
  world.spawn(PID, argv);
  world.screens.set(PID, text);
  await world.pass(8000);
  return world;
}

async function show(world, text, ms = 2000) {
  world.screens.set(PID, text);
  await world.pass(ms);
  return world.row.state;
}

const atTrustDialog = (settings) => started(["claude"], screen("claude/start-up.dialog"), settings);

describe("a dialog at the start", () => {
  it("counts within 8 s, is announced, and clears with the answer", async () => {
    const world = await atTrustDialog();
    expect(world.row).toMatchObject({
      state: "blocked",
      reason: "dialog",
      inferred: true,
      needsAttention: true,
    });
    expect(world.titlesShown).toHaveLength(1);
    expect(await show(world, screen("claude/question-done.none"), 1000)).toBe("unknown");
  });

  it("is explained by its rule, and none of its text is kept", async () => {
    const world = await atTrustDialog();
    const row = world.engine.withId(world.row.id);
    const explanation = explain(row, world.row, world.now);
    expect(explanation.rule).toBe("its screen ends in a question of trust");
    expect(JSON.stringify([row, explanation, world.log])).not.toMatch(/this folder|home\/dev/);
  });

  it("ends in an exit, not a crash, when the answer is no", async () => {
    const world = await atTrustDialog();
    world.kill(PID);
    await world.pass(2000);
    expect(world.row.state).toBe("exited");
  });

  it("counts again after a look, and not after it is dismissed", async () => {
    const world = await atTrustDialog();
    world.look(true);
    world.look(false);
    expect(world.row.needsAttention).toBe(true);
    world.act("dismiss");
    expect(await show(world, `\n${screen("claude/start-up.dialog")}`)).toBe("unknown");
    await show(world, "");
    expect(await show(world, "Go on? [y/N] ", 4000)).toBe("blocked");
  });

  it("is snoozed only until it is answered", async () => {
    const world = await atTrustDialog();
    world.act("snooze");
    expect(await show(world, "")).toBe("unknown");
    await show(world, "Go on? [y/N] ", 4000);
    expect(world.row).toMatchObject({ state: "blocked", needsAttention: true });
  });

  it("is not taken from the shell in front of a suspended agent", async () => {
    const world = await started(["claude"], "");
    world.processes.get(PID).stopped = true;
    await show(world, "rm: remove file 'a'? [y/N] ", 20_000);
    expect(world.timeline.filter(({ attention }) => attention > 0)).toEqual([]);
  });

  it("is gone after a restart if it was answered meanwhile", async () => {
    const world = await atTrustDialog();
    world.restart(5000, () => world.screens.set(PID, ""));
    await world.pass(1000);
    expect(world.row.state).toBe("unknown");
  });

  it("is not read with readScreen off, and clears when that is turned off", async () => {
    const off = await atTrustDialog({ readScreen: false });
    expect([off.row.state, off.screenReadings]).toEqual(["unknown", 0]);
    const world = await atTrustDialog();
    world.engine.configure({ ...world.config, readScreen: false });
    await world.pass(1000);
    expect(world.row.state).toBe("unknown");
  });

  it("stays through a reading that fails, and is cleared by the next", async () => {
    const world = await atTrustDialog();
    world.screens.delete(PID);
    await world.pass(1000);
    expect(world.row.state).toBe("blocked");
    expect(await show(world, "", 3000)).toBe("unknown");
  });

  it("is not read for a headless agent", async () => {
    const world = await started(["claude", "-p", "hello"], screen("claude/start-up.dialog"));
    expect(world.screenReadings).toBe(0);
  });
});

describe("a turn", () => {
  async function working(agent, argv, event) {
    const world = new TestWorld();
    world.spawn(PID, argv);
    world.animated = true;
    const payload = { session_id: "s", cwd: world.project, hook_event_name: event };
    world.hook(agent, event, payload, { pid: PID });
    await world.pass(20_000);
    return world;
  }
  const gemini = () => working("gemini", ["node", "/usr/bin/gemini"], "BeforeAgent");

  it("is not read while its spinner turns", async () => {
    const world = await gemini();
    expect([world.row.state, world.screenReadings]).toEqual(["working", 0]);
  });

  it("is blocked by a quota menu that no hook tells of, and never done", async () => {
    const world = await gemini();
    world.animated = false;
    expect(await show(world, screen("gemini/quota.dialog"), 4000)).toBe("blocked");
    await world.pass(600_000);
    expect([world.row.state, world.screenReadings]).toEqual(["blocked", 2]);
    world.animated = true;
    expect(await show(world, screen("gemini/question-working.none"))).toBe("working");
  });

  it("is blocked while its command asks, and not by a quiet or a finished one", async () => {
    const world = await gemini();
    const call = { session_id: "s", tool_name: "run_shell_command", tool_input: {} };
    world.hook("gemini", "BeforeTool", call, { pid: PID });
    const asks = screen("gemini/command-asks.none");
    expect(await show(world, asks, 20_000)).toBe("working");
    world.spawn(PID + 1, ["bash", "-c", "./build"], { parent: PID });
    expect(await show(world, asks.replaceAll("[y/N]", "done."), 20_000)).toBe("working");
    expect(await show(world, asks, 8000)).toBe("blocked");
    expect(await show(world, screen("gemini/command-answered.none"), 16_000)).toBe("working");
  });

  it("stays working under a menu that the user opened", async () => {
    const world = await gemini();
    world.animated = false;
    expect(await show(world, screen("gemini/model-menu.none"), 30_000)).toBe("working");
  });

  it("of an agent that reports no requests is read also while it draws", async () => {
    const world = await working("cursor", ["cursor-agent"], "beforeSubmitPrompt");
    world.screens.set(PID, "a line");
    await world.pass(15_000);
    expect(await show(world, "Run this command?\n → Run (y)\n   Skip (n)", 8000)).toBe("blocked");
  });
});

describe("a program in the settings", () => {
  const aider = (text) =>
    started(["python3", "/usr/bin/aider", "--yes"], text, { programs: ["aider"] });

  it("has one row under its name, also with a helper of that name", async () => {
    const world = await aider("> ");
    world.spawn(PID + 1, ["python3", "/usr/bin/aider"], { parent: PID });
    world.spawn(PID + 2, ["vim", "aider"]);
    await world.pass(6000);
    expect(world.row).toMatchObject({ agent: "aider", pid: PID, state: "ready" });
  });

  it("is found under a framework's Python, as Homebrew's is", async () => {
    const argv = ["/opt/homebrew/Python.app/Contents/MacOS/Python", "/opt/homebrew/bin/aider"];
    const world = await started(argv, "> ", { programs: ["aider"] });
    expect(world.row).toMatchObject({ agent: "aider", pid: PID });
  });

  it("works, asks and finishes by its terminal alone", async () => {
    const world = await aider("> ");
    for (let line = 0; line < 10; line++)
      await show(world, `> fix it\n${"text\n".repeat(line)}more`, 500);
    expect(world.row.state).toBe("working");
    expect(await show(world, "Create the file? (Y)es/(N)o [Yes]: ", 8000)).toBe("blocked");
    expect(await show(world, "Applied the edit.\n> ", 4000)).toBe("done");
    expect(world.row.inferred).toBe(true);
  });

  it("stays forgotten until a key is pressed in its terminal", async () => {
    const world = await aider("> ");
    world.ttyTimes = { outputAt: world.now, inputAt: world.now };
    world.act("forget");
    await world.pass(70_000);
    expect(world.rows).toEqual([]);
    world.ttyTimes = { outputAt: world.now, inputAt: world.now };
    expect(await show(world, "Go on? [y/N] ", 10_000)).toBe("blocked");
  });

  it("is not at work while the user types", async () => {
    const world = await aider("A banner\n> ");
    for (let key = 1; key < 20; key++) await show(world, `A banner\n> ${"x".repeat(key)}`, 500);
    expect(world.row.state).toBe("ready");
  });

  it("is done after a silent minute, and has exited when it ends at work", async () => {
    const world = await aider("");
    const prints = async () => {
      for (let line = 0; line < 12; line++) await show(world, "text\n".repeat(line), 500);
    };
    await prints();
    await world.pass(62_000);
    expect(world.row.state).toBe("done");
    await prints();
    expect(world.row.state).toBe("working");
    world.kill(PID);
    await world.pass(2000);
    expect(world.row.state).toBe("exited");
  });
});
