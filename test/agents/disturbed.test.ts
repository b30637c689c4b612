import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { RECORDED_AGENTS, replay, rightAnswers, scenariosOf } from "../support/replay.ts";

const RUNS = Number(process.env.BECKON_TEST_RUNS ?? 4);
const SEED = Number(process.env.BECKON_TEST_SEED ?? 20260601);

/** For each hook: when its copies arrive. None is a dropped hook, two a doubled one. */
const fates = fc.array(
  fc.array(fc.oneof(fc.constant(0), fc.integer({ min: 1, max: 8000 })), { maxLength: 2 }),
  {
    minLength: 40,
    maxLength: 40,
  },
);
const disturbing = (fate) => (hooks) =>
  hooks.flatMap((hook, index) =>
    fate[index % fate.length].map((delay) => ({ ...hook, t: hook.t + delay })),
  );

/** A Codex with no shared server has no status source. */
const hasStatus = (scenario) => !/no-daemon|headless/.test(scenario);

describe.each(["claude", "codex", "copilot"])(
  "%s, with hooks dropped, doubled or delayed",
  (agent) => {
    it.each(scenariosOf(agent).filter(hasStatus))(
      "%s ends in the right state",
      async (scenario) => {
        const property = fc.asyncProperty(fates, async (fate) => {
          const { world, checkpoints } = await replay(agent, scenario, {
            disturb: disturbing(fate),
          });
          await world.pass(6000);
          expect(rightAnswers(agent, scenario, checkpoints.at(-1).state)).toContain(
            world.timeline.at(-1).said,
          );
        });
        await fc.assert(property, {
          seed: SEED + scenario.length,
          numRuns: RUNS,
          endOnFailure: true,
        });
      },
    );
  },
);

it("ends Claude's turn although its prompt's hook arrives between the end and the writing of the end's line", async () => {
  const disturb = (hooks) =>
    hooks.flatMap((hook) =>
      hook.event === "Stop" ? [] : hook.t === 25_263 ? { ...hook, t: 26_424 } : hook,
    );
  const { world } = await replay("claude", "api-error", { disturb });
  expect(world.row.state).toBe("done");
});

describe.each(RECORDED_AGENTS)("%s, killed at any moment with its hooks disturbed", (agent) => {
  it("is never left blocked or working", async () => {
    const property = fc.asyncProperty(
      fc.constantFrom(...scenariosOf(agent)),
      fates,
      fc.integer({ min: 1000, max: 25_000 }),
      async (scenario, fate, until) => {
        const { world } = await replay(agent, scenario, { disturb: disturbing(fate), until });
        for (const { pid, name } of [...world.processes.values()])
          if (name !== "bash") world.kill(pid);
        await world.pass(1500);
        expect(
          world.rows.filter(({ state }) => ["blocked", "working", "background"].includes(state)),
        ).toEqual([]);
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: RUNS * 8, endOnFailure: true });
  });
});

it.each([
  ["permission-approve", 14_328, "working"],
  ["subagent-background-permission", 16_042, "background"],
])("keeps the approval in %s when Claude's reminder trails it", async (scenario, at, state) => {
  for (const lateMs of [20, 4000]) {
    const disturb = (hooks) =>
      hooks.map((hook) => (hook.event === "Notification" ? { ...hook, t: at + lateMs } : hook));
    const { world } = await replay("claude", scenario, { disturb, until: at + 6000 });
    const said = world.timeline.map((step) => step.said);
    expect(said.slice(said.indexOf("blocked"))).toEqual(["blocked", state]);
  }
});
