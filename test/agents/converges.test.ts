// Whatever happens to the signals on their way, the state equals that of the clean run once the
// agent's present status has been read.
import * as fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { advance } from "../../src/sessions/advance.ts";
import { applySignal } from "../../src/sessions/apply.ts";
import { Roster } from "../../src/sessions/roster.ts";
import { newRow } from "../../src/sessions/row.ts";
import { rowSchema } from "../../src/store/row-schema.ts";
import { replay, scenariosOf } from "../support/replay.ts";

const RUNS = Number(process.env.BECKON_TEST_RUNS ?? 2);
const SEED = Number(process.env.BECKON_TEST_SEED ?? 20260601);
/** Longer than any rule waits for another source. */
const REST_MS = 6000;

const withStatus = (agent) => scenariosOf(agent).filter((name) => !/no-daemon|headless/.test(name));

/** For each signal, the delays of its copies. None is a dropped signal, and two a repeated one. */
const fates = fc.array(
  fc.array(fc.oneof(fc.constant(0), fc.integer({ min: 1, max: 3000 })), { maxLength: 2 }),
  { minLength: 60, maxLength: 60 },
);

/** The signals that reached the first row of a recording, up to each checkpoint. */
async function signalsOf(agent, scenario) {
  const spy = vi.spyOn(Roster.prototype, "apply");
  try {
    const { checkpoints } = await replay(agent, scenario);
    const first = spy.mock.results.find(({ value }) => value).value;
    const all = spy.mock.calls
      .filter((_, index) => spy.mock.results[index].value === first)
      .map(([signal, arrival]) => ({ signal, arrival }));
    return checkpoints.map(({ from, holdsMs }) =>
      all.filter(({ arrival }) => arrival < from + holdsMs),
    );
  } finally {
    spy.mockRestore();
  }
}

/**
 * Hooks are dropped, repeated, and overtake each other. A file keeps its order and is read sooner or
 * later, but a status can be replaced before it is read.
 */
function disturbed(signals, fate) {
  const statuses = signals.filter(({ signal }) => signal.fact.kind === "status");
  const lastStatus = new Map(statuses.map((each) => [each.signal.subject.conversation, each]));
  const readAt = {};
  const copies = signals.flatMap((each, index) => {
    const { source, fact, subject } = each.signal;
    const delays = fate[index % fate.length];
    const isTurnHook = source === "hook" && !["opened", "closed"].includes(fact.kind);
    if (isTurnHook) return delays.map((delay) => ({ ...each, arrival: each.arrival + delay }));
    const isMovable = source === "transcript" || fact.kind === "status";
    if (!isMovable) return each;
    const isReplaced = fact.kind === "status" && each !== lastStatus.get(subject.conversation);
    if (isReplaced && delays.length === 0) return [];
    readAt[source] = Math.max(readAt[source] ?? 0, each.arrival + (delays[0] ?? 0));
    return Array(delays.length || 1).fill({ ...each, arrival: readAt[source] });
  });
  return copies.sort((one, other) => one.arrival - other.arrival);
}

/** With `restartAt`, the row goes through the store there, and the transcript is read again. */
function stateAfter(signals, restartAt = -1) {
  const [{ signal: first, arrival: start }] = signals;
  let row = newRow(first.subject, 101, start, start);
  for (const [index, { signal, arrival }] of signals.entries()) {
    if (index === restartAt % signals.length) {
      row = rowSchema.parse(JSON.parse(JSON.stringify(row)));
      for (const { signal: old } of signals.slice(0, index))
        if (old.source === "transcript") applySignal(row, old, arrival);
    }
    applySignal(row, signal, arrival);
    advance(row, true, arrival);
  }
  advance(row, true, signals.at(-1).arrival + REST_MS);
  return row.shown.state;
}

describe.each(["claude", "codex"])("%s", (agent) => {
  it.each(withStatus(agent))("%s: the core, with signals disturbed", async (scenario) => {
    const runs = (await signalsOf(agent, scenario)).filter((signals) => {
      const status = signals.findLast(({ signal }) => signal.fact.kind === "status");
      const isGone = signals.some(({ signal }) => ["died", "left"].includes(signal.fact.kind));
      return status?.signal.fact.status && !isGone;
    });
    expect(runs.length).toBeGreaterThan(0);
    const property = fc.property(
      fc.nat(runs.length - 1),
      fates,
      fc.nat(),
      (run, fate, restartAt) => {
        expect(stateAfter(disturbed(runs[run], fate), restartAt)).toBe(stateAfter(runs[run]));
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: RUNS * 20, endOnFailure: true });
  });

  it("the watcher, stopped for any stretch of a recording", async () => {
    const share = fc.integer({ min: 0, max: 1000 }).map((number) => number / 1000);
    const cases = [fc.constantFrom(...withStatus(agent)), fc.nat(), share, share];
    const property = fc.asyncProperty(...cases, async (scenario, pick, one, other) => {
      const { checkpoints } = await replay(agent, scenario);
      const living = checkpoints.filter(({ rows }) => rows.length === 1 && rows[0].pid);
      const { t, holdsMs, said, state } = living[pick % living.length];
      fc.pre(!["crashed", "gone"].includes(state));
      const until = t + holdsMs - 1;
      const down = [Math.min(one, other), Math.max(one, other)].map((at) => Math.floor(at * until));
      const { world } = await replay(agent, scenario, { until, down });
      await world.pass(REST_MS);
      // Codex writes nothing as it resumes a thread, so one resumed unwatched shows its last end.
      const wasResumed = agent === "codex" && scenario === "quit-while-working" && said === "ready";
      const right = wasResumed ? [said, "done"] : [said];
      expect(right, `${scenario}, down ${down} of ${until}`).toContain(world.timeline.at(-1).said);
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS * 10, endOnFailure: true });
  });
});

it("finds the terminal that resumed a blocked Codex thread while Beckon was stopped", async () => {
  const { world } = await replay("codex", "kill-9-blocked", {
    down: [9000, 21_000],
    until: 22_900,
  });
  expect(world.row).toMatchObject({ state: "blocked", pid: 22266 });
});

it("follows a Claude that moved to a worktree while Beckon was stopped", async () => {
  const { world } = await replay("claude", "worktree", { down: [5000, 14_600], until: 15_000 });
  expect(world.row.state).toBe("done");
});
