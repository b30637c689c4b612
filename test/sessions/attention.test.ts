import { beforeEach, describe, expect, it } from "vitest";
import { STATES } from "../../src/sessions/session.ts";
import { Walk } from "../../src/sessions/walk.ts";
import { claudeIn } from "../support/claude.ts";
import { TestWorld } from "../support/world.ts";

let world;
beforeEach(() => {
  world = new TestWorld();
});

function report(session, state, fields = {}) {
  world.hook("custom", null, { session, state, name: session, ...fields });
  return world.rows.find(({ sessionId }) => sessionId === session);
}
const names = () => world.rows.map(({ name }) => name);

describe("what counts", () => {
  it("lists the ten states in order, and counts the first four", async () => {
    for (const state of STATES.toReversed()) report(state, state);
    expect(world.snapshot.attention).toBe(3);
    await world.pass(30_000);
    expect(world.rows.map(({ state }) => state)).toEqual(STATES);
    expect(world.rows.filter((row) => row.needsAttention).map(({ state }) => state)).toEqual(
      STATES.slice(0, 4),
    );
  });

  it("goes from any reported state to any other", async () => {
    for (const from of STATES) {
      for (const to of STATES) {
        report(`${from} ${to}`, from);
        await world.pass(10);
        expect(report(`${from} ${to}`, to).state, `from ${from}`).toBe(to);
      }
    }
  });

  it("counts a block until it is answered, seen or not", () => {
    world.act("seen", report("a", "blocked"));
    expect(world.row).toMatchObject({ seen: true, needsAttention: true, state: "blocked" });
  });

  it("counts an error until it is seen, and the next one again", async () => {
    world.act("dismiss", report("a", "errored"));
    expect(world.row).toMatchObject({ state: "errored", seen: true, needsAttention: false });
    report("a", "working");
    expect(report("a", "errored")).toMatchObject({ seen: false, needsAttention: true });
  });

  it("counts an interrupt once it is left for 30 s, even if it was seen before", async () => {
    world.act("dismiss", report("a", "interrupted"));
    await world.pass(29_000);
    expect(world.snapshot.attention).toBe(0);
    await world.pass(1000);
    expect(world.snapshot.attention).toBe(1);
    world.act("dismiss");
    expect(world.snapshot.attention).toBe(0);
  });

  it("counts a confirmed block again when the user looks away", () => {
    claudeIn(world, { pid: 200 }).status("waiting");
    world.look(true);
    expect(world.row).toMatchObject({ state: "blocked", needsAttention: false, seen: true });
    world.look(false);
    expect(world.row.needsAttention).toBe(true);
  });

  it("counts a muted session only while it is blocked", () => {
    world.act("mute", report("a", "errored"));
    expect(world.snapshot.attention).toBe(0);
    expect(report("a", "blocked").needsAttention).toBe(true);
  });

  it("counts a headless agent's block once a second source confirms it", () => {
    const claude = claudeIn(world, { pid: 200, args: ["-p"] }).block();
    expect(world.snapshot.attention).toBe(0);
    expect(claude.status("waiting", { entrypoint: "sdk-cli" }).row).toMatchObject({
      headless: true,
      needsAttention: true,
    });
  });

  it("counts the states that the settings name", () => {
    world = new TestWorld({ settings: { count: ["done"] } });
    expect([report("a", "blocked"), report("b", "done")].map((row) => row.needsAttention)).toEqual([
      false,
      true,
    ]);
  });
});

describe("a snooze", () => {
  it("lasts twenty minutes, and then the block counts again", async () => {
    world.act("snooze", report("a", "blocked"));
    expect(world.row).toMatchObject({
      needsAttention: false,
      snoozedUntil: new Date(world.now + 1_200_000).toISOString(),
    });
    await world.pass(1_200_000);
    expect(world.row).toMatchObject({ needsAttention: true, snoozedUntil: null });
  });

  it("of a working session outlasts the requests of its turn, and ends with a new turn", () => {
    world.act("snooze", report("a", "working"));
    for (const state of ["blocked", "working", "done"])
      expect(report("a", state).snoozedUntil).not.toBeNull();
    expect(report("a", "working").snoozedUntil).toBeNull();
  });

  it("never hides a crash", async () => {
    world.act("snooze", claudeIn(world, { pid: 200 }).block().row);
    world.kill(200);
    await world.pass(1000);
    expect(world.row).toMatchObject({ state: "crashed", snoozedUntil: null, needsAttention: true });
  });
});

describe("the order", () => {
  it("puts the longest wait first, the unread next, and the snoozed and muted last", async () => {
    report("old", "done");
    await world.pass(31 * 60_000);
    for (const [name, state] of Object.entries({
      snoozed: "blocked",
      muted: "errored",
      busy: "working",
      first: "blocked",
      second: "blocked",
    })) {
      const row = report(name, state);
      if (name === "snoozed" || name === "muted")
        world.act(name === "muted" ? "mute" : "snooze", row);
      await world.pass(1000);
    }
    expect(names()).toEqual(["first", "second", "old", "busy", "snoozed", "muted"]);
  });

  it("keeps pinned sessions on top, as they were pinned", async () => {
    const rows = [report("a", "blocked"), report("b", "ready"), report("c", "working")];
    world.act("pin", rows[1]);
    await world.pass(10);
    world.act("pin", rows[2]);
    expect(names()).toEqual(["b", "c", "a"]);
    world.act("unpin", rows[1]);
    expect(names()).toEqual(["c", "a", "b"]);
  });

  it("walks those that wait and then the unseen finished, although each visit takes one out of the count", async () => {
    for (const [name, state] of Object.entries({
      finished: "done",
      busy: "working",
      a: "blocked",
      b: "blocked",
      c: "blocked",
    })) {
      report(name, state);
      await world.pass(1000);
    }
    const walk = new Walk();
    let last;
    const step = (direction) => {
      const others = world.engine.views().filter(({ session }) => session.name !== last);
      last = walk.step(others, direction, world.now).session.name;
      return last;
    };
    expect([1, 1, 1, 1, 1, -1, -1].map(step)).toEqual([
      "a",
      "b",
      "c",
      "finished",
      "a",
      "finished",
      "c",
    ]);
    await world.pass(60_000);
    expect(step(1)).toBe("a");
  });
});

describe("rows", () => {
  it("numbers a thousand sessions with three digits at most, and refuses one more", () => {
    for (let index = 0; index < 1000; index++)
      world.engine.report({
        payload: { session: `s${index}`, state: "ready" },
        env: {},
        host: null,
        pid: null,
      });
    world.observe();
    const numbers = world.rows.map(({ number }) => number);
    expect([new Set(numbers).size, Math.max(...numbers)]).toEqual([1000, 999]);
    expect(() => report("more", "working")).toThrow("at most 1000 sessions");
    report("s1", "exited");
    expect(report("more", "working").state).toBe("working");
  });

  describe("with a thousand finished sessions, a Claude known by its status file", () => {
    beforeEach(() => {
      for (let index = 0; index < 1000; index++) {
        const payload = { session: `s${index}`, state: "done" };
        world.engine.report({ payload, env: {}, host: null, pid: null });
      }
    });

    it("counts at once if it is blocked, whatever other files lie beside its own", async () => {
      claudeIn(world, { id: "idle", pid: 200 }).status("idle");
      const claude = claudeIn(world, { id: "asks", pid: 201 }).status("waiting");
      expect(claude.row).toMatchObject({ state: "blocked", needsAttention: true });
      expect(world.rows).toHaveLength(1000);
    });

    it("is listed with all that it has told once a row leaves", async () => {
      const claude = claudeIn(world, { id: "busy", pid: 200 });
      claude.status("busy", { name: "cart", nameSource: "user" });
      expect(claude.row).toBeUndefined();
      world.act("forget", world.rows[0]);
      await world.pass(6000);
      expect(claude.row).toMatchObject({ state: "working", name: "cart" });
    });
  });

  it("keeps id and number when a session is bound to its process later", async () => {
    const { id, number } = claudeIn(world).prompt().row;
    world.spawn(200, ["claude"]);
    await world.pass(5000);
    claudeIn(world, { pid: 200 }).block();
    expect(world.row).toMatchObject({ id, number, pid: 200, state: "blocked" });
  });

  it("marks two live sessions that edited one file", async () => {
    const edit = (file_path) => ({ tool_name: "Edit", tool_input: { file_path } });
    const [a, b, c] = ["a", "b", "c"].map((id) => claudeIn(world, { id }).prompt());
    a.hook("PostToolUse", edit(`${world.project}/src/cart.ts`));
    c.hook("PostToolUse", edit("src/other.ts")).hook("PostToolUseFailure", edit("src/cart.ts"));
    b.hook("PostToolUse", edit("src/../src/cart.ts"));
    expect([a, b, c].map(({ row }) => row.collisions)).toEqual([
      [b.row.number],
      [a.row.number],
      [],
    ]);
    b.hook("SessionEnd");
    expect(a.row.collisions).toEqual([]);
  });
});
