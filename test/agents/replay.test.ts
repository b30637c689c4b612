import { describe, expect, it } from "vitest";
import { RECORDED_AGENTS, replay, rightAnswers, scenariosOf } from "../support/replay.ts";

const COUNTED = ["blocked", "errored", "crashed"];
/** The screen can be ahead of its signals, and a kill is found by a poll and has to settle. */
const LAG_MS = 1500;

describe.each(RECORDED_AGENTS)("the recordings of %s", (agent) => {
  it.each(scenariosOf(agent))(
    "%s: the state, the count and the announcements are right throughout",
    async (scenario) => {
      const { world, checkpoints } = await replay(agent, scenario);
      expect(world.log).toEqual([]);
      for (const { state, said, at, from, why } of checkpoints) {
        const right = rightAnswers(agent, scenario, state);
        expect(right, why).toContain(said);
        if (right.length === 1)
          expect(at - from, `${why}: settled late`).toBeLessThanOrEqual(LAG_MS);
      }

      // The count rises once for each stretch of the screen that needs the user, and never else.
      const shown = checkpoints.map(({ said }) => said);
      const stretches = shown.filter(
        (state, index) => COUNTED.includes(state) && !COUNTED.includes(shown[index - 1]),
      );
      const lasting = world.timeline.filter(
        ({ at }, index) => world.timeline[index + 1]?.at !== at,
      );
      const rises = lasting.filter(
        ({ attention }, index) => attention > (lasting[index - 1]?.attention ?? 0),
      );
      expect(rises.map(({ said }) => said)).toEqual(stretches);

      // Nothing that ends a turn shows, even for a moment, unless the screen showed it too.
      const ends = scenario.startsWith("headless")
        ? ["crashed"]
        : ["errored", "crashed", "interrupted"];
      expect(
        lasting.filter(
          ({ said }) => (ends.includes(said) && !shown.includes(said)) || said.includes("+"),
        ),
      ).toEqual([]);

      const announced = world.notices
        .flatMap((notice) => notice?.states ?? [])
        .filter((state) => state !== "done");
      expect(announced).toEqual([...new Set(shown.filter((state) => COUNTED.includes(state)))]);
      const finishes = world.notices.filter((notice) => notice?.states.includes("done"));
      expect(finishes).toHaveLength(
        ["long-silent-tool", "permission-slow-answer"].includes(scenario) ? 1 : 0,
      );
    },
  );
});

describe("Claude with nothing installed", () => {
  it.each(scenariosOf("claude"))(
    "%s: the status file and the transcript are enough",
    async (scenario) => {
      const { checkpoints } = await replay("claude", scenario, { only: /file/ });
      expect(checkpoints.map(({ said }) => said)).toEqual(checkpoints.map(({ state }) => state));
    },
  );
});

describe.each(["claude", "codex"])("%s with the hooks of every tool call", (agent) => {
  it.each(scenariosOf(agent))("%s shows the same", async (scenario) => {
    const { checkpoints } = await replay(agent, scenario, { allHooks: true });
    for (const { state, said, why } of checkpoints)
      expect(rightAnswers(agent, scenario, state), why).toContain(said);
  });
});
