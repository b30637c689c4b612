import { expect, it } from "vitest";
import { piPlugin } from "../../src/agents/pi/plugin.ts";
import { PLUGIN_HELPERS } from "../../src/agents/plugins/helpers.ts";
import { TestWorld } from "../support/world.ts";

const costing = (total) => ({ usage: { cost: { total } } });

it("gives pi's cost for the whole session, also after a resume or an event that was lost", async () => {
  const world = new TestWorld();
  world.spawn(200, ["pi"]);
  const handlers = {};
  const send = (event) => world.hook("pi", null, event, { pid: 200 });
  piPlugin(
    { send },
    PLUGIN_HELPERS,
  )({ on: (name, work) => Object.assign(handlers, { [name]: work }) });
  const entries = [
    { message: costing(1) },
    { type: "compaction", ...costing(0.5) },
    { message: {} },
  ];
  const sessionManager = {
    getSessionId: () => "s",
    getSessionFile() {},
    getEntries: () => entries,
  };

  await handlers.session_start({ reason: "resume" }, { sessionManager });
  expect(world.row.costUsd).toBe(1.5);
  await handlers.turn_end({ message: costing(2) }, { sessionManager });
  expect(world.row.costUsd).toBe(3.5);
  entries.push({ message: costing(2) }, { message: costing(4) });
  await handlers.agent_settled({}, { sessionManager });
  expect(world.row.costUsd).toBe(7.5);
});
