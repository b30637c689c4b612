import { describe, expect, it } from "vitest";
import { TestWorld } from "../support/world.ts";

const PID = 200;
const DAY = 86_400_000;

/** A script reports a block and reads the answer. With no `prompt`, its pane cannot be read. */
async function asking(prompt, settings = {}) {
  const world = new TestWorld({ settings });
  world.spawn(PID, ["deploy"]);
  press(world);
  await world.pass(1000);
  world.hook("custom", null, { session: "s", state: "blocked", reason: "question", pid: PID });
  if (prompt) world.screens.set(PID, prompt);
  await world.pass(20_000);
  return world;
}

function press(world) {
  world.ttyTimes = { inputAt: world.now, outputAt: world.now };
}

async function stateWith(world, text) {
  if (text) world.screens.set(PID, text);
  await world.pass(20_000);
  return world.row.state;
}

describe("a block that no source can confirm", () => {
  it.each(["Name the release: ", "Go on? [y/N] ", null])("outlasts a look, at %j", async (text) => {
    const world = await asking(text);
    world.look(true);
    await world.pass(5000);
    world.look(false);
    expect(world.row).toMatchObject({ state: "blocked", needsAttention: true });
  });

  it("ends when its dialog has left the screen, and not with a key before that", async () => {
    const world = await asking("Go on? [y/N] ");
    press(world);
    expect(await stateWith(world, "more\nGo on? [y/N] ")).toBe("blocked");
    expect(await stateWith(world, "Timed out")).toBe("working");
  });

  it("at any other prompt ends when a key has moved the screen on", async () => {
    const world = await asking("Name the release: ");
    press(world);
    expect(await stateWith(world, "Name the\nrelease: "), "focused and resized").toBe("blocked");
    expect(await stateWith(world, "Name the release: [job done]"), "no key").toBe("blocked");
    press(world);
    expect(await stateWith(world, "Name the release: [job done] maple")).toBe("working");
  });

  it.each([
    ["cannot be read", null, {}],
    ["may not be read", "Go on? [y/N] ", { readScreen: false }],
  ])("ends with a key where the screen %s", async (_, prompt, settings) => {
    const world = await asking(prompt, settings);
    expect(await stateWith(world)).toBe("blocked");
    press(world);
    await world.pass(1000);
    expect(world.row).toMatchObject({ state: "working", inferred: true });
    if (prompt) expect(world.screenReadings).toBe(0);
  });

  it("costs no further reading once its terminal has given only a title", async () => {
    const world = new TestWorld();
    world.spawn(PID, ["deploy"]);
    world.titles.set(PID, "deploy");
    world.animated = true;
    world.hook("custom", null, { session: "s", state: "blocked", pid: PID });
    await world.pass(600_000);
    expect([world.row.state, world.screenReadings]).toEqual(["blocked", 1]);
  });

  it("costs no reading while its pane stands still", async () => {
    const world = await asking("Name the release: ");
    const readings = world.screenReadings;
    await world.pass(600_000);
    expect(world.screenReadings).toBe(readings);
  });
});

it.each([
  ["a terminal", PID, 30],
  ["no terminal", null, 2],
])("keeps the wait of a script with %s through days of sleep", async (_, pid, days) => {
  const world = new TestWorld();
  world.spawn(PID, ["beckon", "report"]);
  world.hook("custom", null, { session: "s", state: "blocked" }, { pid });
  world.kill(PID);
  world.now += days * DAY;
  await world.pass(5000);
  expect(world.row).toMatchObject({ state: "blocked", needsAttention: true });
});
