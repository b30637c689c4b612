import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { RECORDED_AGENTS } from "../support/replay.ts";
import { TestWorld } from "../support/world.ts";

const PLUGINS = ["opencode", "pi"];
const agents = RECORDED_AGENTS.filter((agent) => !PLUGINS.includes(agent));

it.each(agents)("gives a row of %s its folder from hooks alone", async (agent) => {
  const folder = join(import.meta.dirname, "../fixtures/recordings", agent);
  const names = fs.readdirSync(folder);
  const text = fs.readFileSync(
    join(folder, names.find((name) => name.startsWith("simple-turn.")) ?? names[0]),
    "utf8",
  );
  const entries = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const world = new TestWorld();
  world.engine.link("devbox", true);
  const seen = [];
  for (const { event, payload } of entries.filter(({ kind }) => kind === "hook")) {
    world.hook(agent, event, payload, { host: "devbox" });
    await world.pass(600);
    seen.push(...world.rows.map(({ cwd, hooksOnly }) => `${cwd} ${hooksOnly}`));
  }
  expect([...new Set(seen)]).toEqual([expect.stringMatching(/^\/home\/dev\S+ true$/)]);
});
