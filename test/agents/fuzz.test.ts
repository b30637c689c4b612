import * as fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { BadPayload } from "../../src/agents/agent.ts";
import { AGENTS } from "../../src/agents/catalog.ts";
import { STATES } from "../../src/sessions/session.ts";
import { RECORDED_AGENTS, replay, scenariosOf } from "../support/replay.ts";
import { TestWorld } from "../support/world.ts";

const OPTIONS = {
  seed: Number(process.env.BECKON_TEST_SEED ?? 20260601),
  numRuns: Number(process.env.BECKON_TEST_RUNS ?? 4) * 10,
};
const odd = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(
    "",
    "__proto__",
    "constructor",
    "\0",
    "\x1b[2J",
    "../..",
    -1,
    1e308,
    { toString: 1 },
    [null],
  ),
);

const recorded = RECORDED_AGENTS.flatMap((agent) =>
  scenariosOf(agent).flatMap((scenario) =>
    fs
      .readFileSync(
        join(import.meta.dirname, `../fixtures/recordings/${agent}/${scenario}.jsonl`),
        "utf8",
      )
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .filter(({ kind }) => kind === "hook"),
  ),
);

/** A copy in which the field that `choice` picks, at any depth, is `value`. */
function mangled(original, choice, value) {
  const copy = structuredClone(original);
  const fields = (object) =>
    Object.entries(object).flatMap(([key, item]) => [
      [object, key],
      ...(item && typeof item === "object" ? fields(item) : []),
    ]);
  const all = fields(copy);
  const [object, key] = all[choice % all.length] ?? [{}, ""];
  object[key] = value;
  return copy;
}

function expectSound(world) {
  expect(
    Object.values(world.engine.health()).flatMap(({ faults }) => faults.adapter ?? []),
  ).toEqual([]);
  for (const row of world.rows) {
    expect(STATES).toContain(row.state);
    expect(`${row.name}${row.caption}${row.reason}`).not.toMatch(/\p{Cc}/u);
    expect(row.contextPercent ?? 0).toSatisfy((percent) => percent >= 0 && percent <= 100);
  }
}

it.each([...AGENTS.map(({ name }) => name), "custom"])(
  "%s takes or clearly refuses any mangled payload",
  async (agent) => {
    const custom = {
      event: null,
      payload: {
        session: "s",
        state: "blocked",
        reason: "plan",
        agent: "a",
        name: "n",
        cwd: "/c",
        caption: "c",
        pid: 50,
      },
    };
    const hooks = fc.array(
      fc.tuple(agent === "custom" ? fc.constant(0) : fc.nat(recorded.length - 1), fc.nat(), odd),
      {
        minLength: 30,
        maxLength: 30,
      },
    );
    const property = fc.asyncProperty(hooks, async (calls) => {
      const world = new TestWorld();
      for (const [index, choice, value] of calls) {
        const { event, payload } = agent === "custom" ? custom : recorded[index];
        try {
          world.hook(agent, event, mangled(payload, choice, value));
        } catch (error) {
          expect(error).toBeInstanceOf(BadPayload);
        }
      }
      await world.pass(5000);
      expectSound(world);
    });
    await fc.assert(property, OPTIONS);
  },
);

it.each(RECORDED_AGENTS.filter((agent) => agent !== "opencode"))(
  "%s survives any mangled line of its files",
  async (agent) => {
    const property = fc.asyncProperty(
      fc.constantFrom(...scenariosOf(agent)),
      fc.nat(),
      odd,
      async (scenario, choice, value) => {
        let count = 0;
        const edit = (line) =>
          /^\{.*\}$/.test(line)
            ? JSON.stringify(mangled(JSON.parse(line), choice + count++, value))
            : line;
        expectSound((await replay(agent, scenario, { edit })).world);
      },
    );
    await fc.assert(property, OPTIONS);
  },
);
