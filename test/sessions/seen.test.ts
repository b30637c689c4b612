import { expect, it, vi } from "vitest";
import { Navigator } from "../../src/app/navigator.ts";
import { Walk } from "../../src/sessions/walk.ts";
import { TestWorld } from "../support/world.ts";

const PID = 200;
const STATES = {
  finish: { state: "done" },
  question: { state: "done", reason: "question" },
  error: { state: "errored" },
  block: { state: "blocked" },
  interrupt: { state: "interrupted" },
};

const report = (world, fields, pid = PID) =>
  world.hook("custom", null, { session: `s${pid}`, name: `s${pid}`, pid, ...fields });
const jump = (world, result) => {
  const navigator = new Navigator(world.engine, null);
  vi.spyOn(navigator, "jump").mockResolvedValue(result);
  return navigator.focus(world.engine.withId(world.row.id));
};

/** What the user does, five seconds after the state began. */
const DEEDS = {
  "has walked off": () => {},
  "moves the pointer": (world) => Object.assign(world, { inputAt: world.now }),
  "types, where the desktop tells of no input": (world) =>
    Object.assign(world, { inputAt: undefined, ttyTimes: { inputAt: world.now, outputAt: 0 } }),
  "works elsewhere": (world) => Object.assign(world, { inputAt: world.now }),
  "arrives by hand": (world) => world.inFront.add(PID),
  "jumps to the pane": (world) => jump(world, { reached: "pane" }),
  "jumps to a window with other tabs": (world) => jump(world, { reached: "window" }),
  "jumps to a window with no other": (world) => jump(world, { reached: "window", alone: true }),
  "jumps in vain": (world) => jump(world, { reached: "nothing" }),
  dismisses: (world) => world.act("dismiss"),
};

/** A prompt is sent at the pane, and ten seconds later the state begins. */
async function afterTurn(state, paneInFront) {
  const world = new TestWorld();
  world.spawn(PID, ["tool"]);
  await world.pass(1000);
  Object.assign(world, { inputAt: world.now, userIsKnown: true });
  report(world, { state: "working" });
  if (paneInFront) world.inFront.add(PID);
  await world.pass(10_000);
  report(world, STATES[state]);
  return world;
}

// biome-ignore format: a table
it.each([
  // state      pane       the user                              then, two minutes on
  ["finish",    "in front", "has walked off",                    "unread, announced"],
  ["question",  "in front", "has walked off",                    "counts, announced"],
  ["error",     "in front", "has walked off",                    "counts, announced"],
  ["block",     "in front", "has walked off",                    "counts, announced"],
  ["interrupt", "in front", "has walked off",                    "counts"],
  ["finish",    "in front", "moves the pointer",                 "seen"],
  ["question",  "in front", "moves the pointer",                 "seen, counts"],
  ["error",     "in front", "moves the pointer",                 "seen"],
  ["block",     "in front", "moves the pointer",                 "seen, counts"],
  ["interrupt", "in front", "moves the pointer",                 "seen, counts"],
  ["error",     "in front", "types, where the desktop tells of no input", "seen"],
  ["finish",    "behind",   "works elsewhere",                   "unread, announced"],
  ["finish",    "behind",   "arrives by hand",                   "seen"],
  ["question",  "behind",   "arrives by hand",                   "seen, counts, announced"],
  ["error",     "behind",   "arrives by hand",                   "seen, announced"],
  ["finish",    "behind",   "jumps to the pane",                 "seen"],
  ["question",  "behind",   "jumps to the pane",                 "seen, counts, announced"],
  ["block",     "behind",   "jumps to the pane",                 "seen, counts, announced"],
  ["finish",    "behind",   "jumps to a window with other tabs", "unread, announced"],
  ["error",     "behind",   "jumps to a window with other tabs", "counts, announced"],
  ["finish",    "behind",   "jumps to a window with no other",   "seen"],
  ["finish",    "behind",   "jumps in vain",                     "unread, announced"],
  ["question",  "behind",   "dismisses",                         "seen, announced"],
])("%s, with its pane %s, and the user %s: %s", async (state, pane, deed, expected) => {
  const world = await afterTurn(state, pane === "in front");
  await world.pass(5000);
  await DEEDS[deed](world);
  await world.pass(4000);
  if (pane === "in front") expect([world.snapshot.attention, world.notices]).toEqual([0, []]);
  // The user stays for a while, and leaves.
  await world.pass(60_000);
  world.inFront.clear();
  await world.pass(56_000);
  const { seen, unread, needsAttention: counts } = world.row;
  const facts = { seen, unread, counts, announced: world.titlesShown.length > 0 };
  expect(Object.keys(facts).filter((fact) => facts[fact]).join(", ")).toBe(expected);
  expect(world.titlesShown.length).toBeLessThan(2);
});

it("does not take the letting go of Enter for a look at an error that came at once", async () => {
  const world = await afterTurn("finish", true);
  report(world, { state: "working" });
  await world.pass(30);
  report(world, STATES.error);
  await world.pass(70);
  world.inputAt = world.now;
  await world.pass(60_000);
  expect(world.row).toMatchObject({ seen: false, needsAttention: true });
});

it("does not take the end of a doubt for an arrival", async () => {
  const world = await afterTurn("error", true);
  vi.spyOn(world, "isLookedAt").mockReturnValueOnce(null);
  await world.pass(60_000);
  expect(world.row).toMatchObject({ seen: false, needsAttention: true });
});

it("counts a question that was seen until the next prompt, also after a restart", async () => {
  const world = await afterTurn("question", false);
  await jump(world, { reached: "pane" });
  world.restart(1000);
  expect(world.row).toMatchObject({ seen: true, needsAttention: true });
  report(world, { state: "working" });
  expect(world.snapshot.attention).toBe(0);
});

it("goes with `next` to those not visited yet, and then to the question that was", async () => {
  const world = await afterTurn("question", false);
  await jump(world, { reached: "pane" });
  for (const [pid, state] of [
    [201, "finish"],
    [202, "question"],
  ]) {
    await world.pass(1000);
    report(world, STATES[state], world.spawn(pid, ["tool"]).pid);
  }
  const walk = new Walk();
  const next = () => walk.step(world.engine.views(), 1, world.now).session.name;
  expect([next(), next(), next()]).toEqual(["s202", "s201", "s200"]);
});
