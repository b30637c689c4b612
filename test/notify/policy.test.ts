import { beforeEach, describe, expect, it } from "vitest";
import { speechOf } from "../../src/notify/wording.ts";
import { TestWorld } from "../support/world.ts";

let world;
async function begin(settings) {
  world = new TestWorld({ settings });
  await world.pass(1000);
}
beforeEach(() => begin());

async function report(session, state, thenMs = 0) {
  const reason = state === "blocked" ? "permission" : undefined;
  world.hook("custom", null, {
    session,
    state,
    reason,
    agent: "claude",
    name: session,
    caption: "running cargo test",
  });
  await world.pass(thenMs);
}

describe("announcing", () => {
  it("tells of one block after half a second and a quiet second and a half", async () => {
    const at = world.now + 2000;
    await report("shop", "blocked", 10_000);
    expect(world.notices).toEqual([
      expect.objectContaining({
        title: "Claude needs permission",
        body: "101 shop · allow cargo test?",
        at,
      }),
    ]);
  });

  it("says nothing of a block that is answered before that", async () => {
    await report("shop", "blocked", 1900);
    await report("shop", "working", 10_000);
    expect(world.notices).toEqual([]);
  });

  it("turns a burst into one notification of those still true", async () => {
    for (const name of ["a", "b", "c", "d"]) await report(name, "blocked", 700);
    await report("b", "working", 10_000);
    expect(world.titlesShown).toEqual(["3 agents need attention"]);
    expect(world.clicked.session.name).toBe("a");
  });

  it.each([
    ["blocked", "2 agents need attention"],
    ["done", "Claude finished · 1 agent needs attention"],
  ])("still tells of an earlier wait when another agent is %s", async (state, title) => {
    await report("a", "blocked");
    await report("b", "working", 70_000);
    await report("b", state, 10_000);
    expect(world.notices[1]).toMatchObject({ title, body: expect.stringMatching(/ b .*\n.* a /) });
    await report("b", "working", 10_000);
    expect([world.notices.length, world.clicked.session.name]).toEqual([2, "a"]);
    await report("a", "working", 1000);
    expect(world.notices[2]).toBeNull();
  });

  it("still tells of a wait in a notice about something else", async () => {
    await report("a", "blocked", 10_000);
    await world.watcher.announcer.say({ title: "devbox is back", body: "All is well" });
    expect(world.notices[1].body).toBe("All is well\n1 agent needs attention");
  });

  it("bears the icon's number, and stays while any of those still waits", async () => {
    for (const name of ["a", "b"]) await report(name, "blocked");
    await world.pass(10_000);
    for (const name of ["c", "d", "e"]) await report(name, "blocked");
    await world.pass(10_000);
    expect(world.titlesShown).toEqual(["2 agents need attention", "5 agents need attention"]);
    expect(world.notices[1].body).toMatch(/^103 c.*\n104 d.*\n105 e.*\n101 a.*\n102 b.*$/);
    for (const name of ["c", "d", "e"]) await report(name, "working", 1000);
    expect([world.notices.length, world.clicked.session.name]).toEqual([2, "a"]);
  });

  it("gives no number for finishes while the icon bears another", async () => {
    await report("shop", "blocked");
    for (const name of ["a", "b"]) await report(name, "working");
    await world.pass(60_000);
    for (const name of ["a", "b"]) await report(name, "done");
    await world.pass(5000);
    expect(world.titlesShown.at(-1)).toBe("Agents finished · 1 agent needs attention");
  });

  it("tries a notification again until it is delivered, and then no more", async () => {
    const { notifier } = world.watcher.parts;
    const { show } = notifier;
    notifier.show = async () => false;
    await report("shop", "blocked", 20_000);
    notifier.show = show;
    await world.pass(200_000);
    expect(world.titlesShown).toEqual(["Claude needs permission"]);
  });

  it("gathers for five seconds at most", async () => {
    const at = world.now + 5500;
    for (let index = 0; index < 9; index++) await report(`s${index}`, "blocked", 1000);
    expect(world.notices[0]).toMatchObject({ title: "6 agents need attention", at });
  });

  it("withdraws the notification when nothing in it is true any more", async () => {
    await report("a", "blocked");
    await report("b", "errored", 3000);
    await report("a", "working", 1000);
    expect(world.notices).toHaveLength(1);
    world.act("dismiss", world.rows[0]);
    await world.pass(100);
    expect(world.notices[1]).toBeNull();
  });

  it("holds a repeat back for the minute, and tells of it then if it still stands", async () => {
    await report("shop", "blocked", 3000);
    await report("shop", "working", 3000);
    await report("shop", "blocked", 55_000);
    expect(world.titlesShown).toHaveLength(1);
    await world.pass(3000);
    expect(world.titlesShown).toHaveLength(2);
  });

  it("holds back neither another state nor another terminal", async () => {
    await report("shop", "blocked", 3000);
    await report("shop", "errored", 3000);
    await report("api", "blocked", 3000);
    expect(world.titlesShown).toEqual([
      "Claude needs permission",
      "Claude failed",
      "2 agents need attention",
    ]);
  });

  it("keeps the minute over a restart", async () => {
    await report("shop", "blocked", 3000);
    await report("shop", "working");
    world.restart(1000);
    await world.pass(1000);
    await report("shop", "blocked", 30_000);
    expect(world.titlesShown).toHaveLength(1);
  });

  it.each([
    [59_000, {}, []],
    [60_000, {}, ["Claude finished"]],
    [60_000, { finishAlerts: false }, []],
    [5000, { finishAfter: "5s" }, ["Claude finished"]],
    [60_000, { announce: ["blocked"] }, []],
  ])("after a turn of %i ms with %o gives %o", async (ms, settings, titles) => {
    await begin(settings);
    await report("shop", "working", ms);
    await report("shop", "done", 120_000);
    expect(world.titlesShown).toEqual(titles);
  });

  it("reminds once of a block that is left for five minutes", async () => {
    await report("shop", "blocked", 3_600_000);
    expect(world.notices.map(({ body }) => body)).toEqual([
      "101 shop · allow cargo test?",
      "101 shop · allow cargo test? · waiting for 5m",
    ]);
  });

  it("says that a snooze ended, if the session still waits", async () => {
    await report("shop", "blocked", 3000);
    await report("api", "blocked", 3000);
    for (const row of world.rows) world.act("snooze", row);
    await report("api", "working", 3_600_000);
    expect(world.notices.slice(2)).toEqual([
      null,
      expect.objectContaining({ body: "101 shop · allow cargo test? · snooze ended" }),
    ]);
  });

  it("is silent about a muted session, an interrupt, and a pane that is looked at", async () => {
    await report("muted", "blocked");
    world.act("mute");
    await report("stopped", "interrupted");
    await report("seen", "errored");
    world.look(
      true,
      world.rows.find(({ name }) => name === "seen"),
    );
    await world.pass(600_000);
    expect(world.notices).toEqual([]);
  });

  it("gives one summary when a pause ends", async () => {
    world.pause(true);
    for (const name of ["a", "b", "c"]) await report(name, "blocked", 400_000);
    world.pause(false);
    await world.pass(600_000);
    expect(world.titlesShown).toEqual(["3 agents need attention"]);
  });

  it("gives one summary after sleep", async () => {
    for (const name of ["a", "b"]) await report(name, "blocked", 30_000);
    world.now += 8 * 3_600_000;
    await world.pass(600_000);
    expect(world.titlesShown.slice(2)).toEqual(["2 agents need attention"]);
  });

  it("speaks number, name and need", async () => {
    await report("shop", "blocked");
    expect(
      speechOf([{ view: world.engine.views()[0], state: "blocked", occasion: "new" }], []),
    ).toBe("101, shop, needs permission");
  });
});
