import { homedir } from "node:os";
import { describe, expect, it } from "vitest";
import { Undo } from "../../src/app/undo.ts";
import { configSchema } from "../../src/config/schema.ts";
import { rulesLike } from "../../src/sessions/rule-offers.ts";
import { claudeIn } from "../support/claude.ts";
import { Inbox } from "../support/inbox.ts";
import { SHELL } from "../support/world.ts";

describe("a standing rule", () => {
  it.each([
    [{ folder: "/src/shop" }, "/src/shop", true],
    [{ folder: "/src/shop/" }, "/src/shop/web", true],
    [{ folder: "/src/shop" }, "/src/shopping", false],
    [{ folder: "/src/*" }, "/src/shop/web", true],
    [{ folder: "/src/shop/**" }, "/src/shop", true],
    [{ folder: "scratch*" }, "/a/.b/scratch-2/c", true],
    [{ folder: "**/tmp" }, "/a/tmp", true],
    [{ folder: "~/play" }, `${homedir()}/play/x`, true],
    [{ folder: "/src/[id]" }, "/src/[id]", true],
    [{ folder: "C:\\src" }, "C:\\src\\shop", true],
    [{ agent: "Claude" }, undefined, true],
    [{ agent: "claude", folder: "/other" }, "/src/shop", false],
    [{ host: "devbox" }, "/src/shop", false],
  ])("%j covers %s: %s", async (rule, cwd, muted) => {
    const world = new Inbox({ settings: { rules: [{ ...rule, mute: true }] } });
    expect(await world.report("a", "done", 0, { cwd })).toMatchObject({ muted, unread: !muted });
  });

  it.each([
    ["/src/*", "/src/shop"],
    ["/src/[id]", "/src/i"],
    ["/src/{a,b}?", "/src/ax"],
  ])("that is offered for the folder %s does not cover %s", async (cwd, other) => {
    const [rule] = rulesLike({ cwd, host: null }, "folder");
    const world = new Inbox({ settings: { rules: [rule] } });
    expect((await world.report("a", "done", 0, { cwd })).muted).toBe(true);
    expect((await world.report("b", "done", 0, { cwd: other })).muted).toBe(false);
  });

  it("for a host does not take ~ for this machine's home folder", () => {
    const rules = [{ host: "devbox", folder: "~/play", mute: true }];
    const world = new Inbox({ settings: { rules } });
    const report = { session: "a", state: "done", cwd: "/srv/users/dev/play/x" };
    world.hook("custom", null, report, { host: "devbox" });
    expect(world.row.muted).toBe(true);
  });

  it("that mutes yields to the user's own mark", async () => {
    const world = new Inbox({ settings: { rules: [{ agent: "claude", mute: true }] } });
    world.act("unmute", await world.report("a", "errored"));
    expect(world.row).toMatchObject({ muted: false, needsAttention: true });
  });

  it("that hides keeps a block out of the list, the count and the history, until it is pinned", async () => {
    const world = new Inbox({ settings: { rules: [{ agent: "claude", hide: true }] } });
    await world.pass(1000);
    await world.report("a", "blocked", 10_000);
    expect([world.rows, world.notices, [...world.store.history(0)]]).toEqual([[], [], []]);
    world.act("pin", world.engine.named("101")[0]);
    expect(world.snapshot.attention).toBe(1);
  });

  it.each([{ mute: true }, { agent: "a" }, { agent: "", hide: true }, { agnet: "a", mute: true }])(
    "%j is refused",
    (rule) => expect(configSchema.safeParse({ rules: [rule] }).success).toBe(false),
  );
});

describe("dismiss", () => {
  it("retires a block that no source confirms, and the next request counts", async () => {
    const world = new Inbox();
    world.act("dismiss", await world.report("a", "blocked", 1000));
    expect(world.row).toMatchObject({ state: "working", inferred: true, needsAttention: false });
    await world.pass(1000);
    expect((await world.report("a", "blocked")).needsAttention).toBe(true);
  });

  it("leaves a block that the agent's status confirms", () => {
    const world = new Inbox();
    world.act("dismiss", claudeIn(world, { pid: 200 }).block().status("waiting").row);
    expect(world.row).toMatchObject({ state: "blocked", needsAttention: true });
  });
});

it("forgets a row until its next signal, although its process lives", async () => {
  const world = new Inbox();
  const claude = claudeIn(world, { pid: 200 }).block();
  world.act("forget");
  await world.pass(70_000);
  expect(world.rows).toEqual([]);
  expect(claude.prompt().row.state).toBe("working");
});

describe("undo", () => {
  function forgotten() {
    const world = new Inbox();
    const claude = claudeIn(world, { pid: 200 }).block();
    world.act({ kind: "rename", name: "cart" });
    const before = world.row;
    const undo = new Undo(world.engine, () => true);
    undo.act(world.engine.withId(before.id), { kind: "forget" });
    function takeBack() {
      const isUndone = undo.takeBack(before.id);
      world.observe();
      return isUndone;
    }
    return { world, claude, before, takeBack };
  }

  it("brings a forgotten row back as it was, once, and it is followed again", async () => {
    const { world, claude, before, takeBack } = forgotten();
    await world.pass(20_000);
    expect([takeBack(), takeBack(), world.rows]).toEqual([true, false, [before]]);
    expect(claude.prompt().row).toMatchObject({ id: before.id, state: "working" });
  });

  it("takes back a dismissal that was made twice", async () => {
    const world = new Inbox();
    const before = await world.report("cart", "done", 2000);
    const undo = new Undo(world.engine, () => true);
    for (const kind of ["dismiss", "seen"]) {
      undo.act(world.engine.withId(before.id), { kind });
      await world.pass(1000);
    }
    expect(undo.takeBack(before.id)).toBe(true);
    world.observe();
    expect(world.row).toMatchObject({ unread: true, seen: false });
  });

  it("gives its name to the row that a signal has made since", () => {
    const { world, claude, takeBack } = forgotten();
    claude.prompt();
    expect(takeBack()).toBe(true);
    expect(world.rows).toMatchObject([{ name: "cart", state: "working" }]);
  });

  it("shows a block whose process died while it was forgotten as a crash", async () => {
    const { world, takeBack } = forgotten();
    world.kill(200);
    takeBack();
    await world.pass(1000);
    expect(world.rows).toMatchObject([{ state: "crashed" }]);
  });
});

describe("a row with no process", () => {
  const reportFrom = (world, pid) =>
    world.hook("custom", null, { session: "deploy", state: "blocked" }, { pid });

  it("ends with its terminal, and comes back with a report from another", async () => {
    const world = new Inbox();
    reportFrom(world, SHELL);
    world.kill(SHELL);
    await world.pass(1000);
    expect([world.row.state, world.snapshot.attention]).toEqual(["exited", 0]);
    world.spawn(60, ["bash"], { parent: 1, session: 60, tty: "/dev/pts/2" });
    reportFrom(world, 60);
    await world.pass(10_000);
    expect(world.row.state).toBe("blocked");
  });

  it("outlives a terminal that its reporter has left for another", async () => {
    const world = new Inbox();
    world.spawn(60, ["bash"], { parent: 1, session: 60, tty: "/dev/pts/2" });
    for (const pid of [SHELL, 60]) reportFrom(world, pid);
    world.kill(SHELL);
    await world.pass(10_000);
    expect(world.row.state).toBe("blocked");
  });
});

describe("a full list", () => {
  function filled(stateOf) {
    const world = new Inbox();
    for (let index = 0; index < 1000; index++) {
      const payload = { session: `s${index}`, state: stateOf(index) };
      world.engine.report({ payload, env: {}, host: null, pid: null });
      world.now++;
    }
    return world;
  }

  it("drops the session that has been idle longest for one that needs the user", async () => {
    const world = filled((index) => ["blocked", "done", "working", "ready"][index % 4]);
    expect((await world.report("more", "blocked")).needsAttention).toBe(true);
    expect([world.rows.length, world.named("s3")]).toEqual([1000, undefined]);
  });

  it("takes in a real agent's request, and its failure", () => {
    const world = filled(() => "working");
    const request = { tool_name: "Bash", tool_input: { command: "make" } };
    claudeIn(world, { id: "a", pid: 200 }).hook("PermissionRequest", request);
    claudeIn(world, { id: "b", pid: 201 }).hook("StopFailure", { error: "rate_limit" });
    expect([world.rows.length, world.snapshot.attention]).toEqual([1000, 2]);
  });

  it("refuses with the cause when all of them need the user", async () => {
    const world = filled(() => "blocked");
    await expect(world.report("more", "blocked")).rejects.toThrow("at most 1000 sessions");
  });
});
