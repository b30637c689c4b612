import { expect, it } from "vitest";
import { TestWorld } from "../support/world.ts";

async function afterShortTurn() {
  const world = new TestWorld();
  world.spawn(200, ["tool"]);
  for (const state of ["working", "done"]) {
    await world.pass(2000);
    world.hook("custom", null, { session: "s", state, pid: 200 });
  }
  return world;
}

it("announces a short turn that has lain unread for 30 s while the user is elsewhere", async () => {
  const world = await afterShortTurn();
  world.userIsKnown = true;
  await world.pass(29_000);
  expect(world.titlesShown).toEqual([]);
  await world.pass(5000);
  expect(world.titlesShown).toHaveLength(1);
});

it("does not announce it while nothing is known of the user", async () => {
  const world = await afterShortTurn();
  await world.pass(120_000);
  expect([world.titlesShown, world.row.unread]).toEqual([[], true]);
});
