// Beckon stops while a turn runs, and the agent's process ends before it is back.
import { expect, it } from "vitest";
import { explain } from "../../src/sessions/explain.ts";
import { claudeIn, said } from "../support/claude.ts";
import { replay } from "../support/replay.ts";
import { SHELL, TestWorld } from "../support/world.ts";

const END = ["crashed", "gone"];

/** What Beckon shows if it is stopped from the last turn's start until the process has ended. */
async function afterGap(agent, scenario) {
  const { checkpoints } = await replay(agent, scenario);
  const end = checkpoints.find(({ state }) => END.includes(state));
  const turn = checkpoints.findLast(
    ({ t, state }) => t < end.t && ["working", "blocked"].includes(state),
  );
  const down = [turn, end].map(({ t, holdsMs }) => t + holdsMs - 1);
  const { world } = await replay(agent, scenario, { down, until: down[1] });
  await world.pass(6000);
  return [world.timeline.at(-1).said, world.snapshot.attention];
}

it.each([
  ["claude", "kill-9-working"],
  ["claude", "kill-9-blocked"],
  ["codex", "kill-9-working-no-daemon"],
  ["codex", "kill-9-blocked-no-daemon"],
  ...["copilot", "gemini", "grok", "kimi", "pi", "qwen"].map((agent) => [agent, "kill-9"]),
])("counts %s's %s as a crash", async (agent, scenario) => {
  expect(await afterGap(agent, scenario)).toEqual(["crashed", 1]);
});

it.each([
  ["opencode", "quit-while-working"],
  ...["claude", "copilot", "gemini", "grok", "kimi", "opencode", "pi", "qwen"].map((agent) => [
    agent,
    "simple-turn",
  ]),
])("takes %s's %s for an exit", async (agent, scenario) => {
  expect(await afterGap(agent, scenario)).toEqual(["gone", 0]);
});

it("takes it for an exit when the terminal has gone too, as after a reboot", async () => {
  const world = new TestWorld();
  claudeIn(world, { pid: 200 }).status("busy").line(said("go"));
  await world.pass(2000);
  world.restart(5000, () => [200, SHELL].map((pid) => world.kill(pid)));
  await world.pass(2000);
  expect(world.row).toMatchObject({ state: "exited", needsAttention: false });
});

it("does not explain an unheard exit by a terminal that still exists", async () => {
  const world = new TestWorld();
  world.spawn(200, ["some-tool"]);
  world.hook("custom", null, { session: "a", state: "working", pid: 200 });
  await world.pass(2000);
  world.restart(5000, () => world.kill(200));
  await world.pass(2000);
  const { rule, evidence } = explain(world.engine.withId(world.row.id), world.row, world.now);
  expect([world.row.state, rule]).toEqual(["exited", "its process ended while it was not watched"]);
  expect(JSON.stringify(evidence)).toContain("its terminal still exists");
});
