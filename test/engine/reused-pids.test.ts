import { expect, it } from "vitest";
import { TestWorld } from "../support/world.ts";

it("finds an agent at the next search, under a pid that was just another program's", async () => {
  const world = new TestWorld();
  world.spawn(200, ["cron"], { tty: null });
  await world.pass(20_000);
  world.spawn(200, ["claude"], { start: "later" });
  await world.pass(5000);
  expect(world.row).toMatchObject({ agent: "claude", pid: 200 });
});
