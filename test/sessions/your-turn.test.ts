import { beforeEach, describe, expect, it } from "vitest";
import { rowOf } from "../../src/sessions/labels.ts";
import { Walk } from "../../src/sessions/walk.ts";
import { formatHeader, formatLimit } from "../../src/sessions/words.ts";
import { claudeIn } from "../support/claude.ts";
import { Inbox } from "../support/inbox.ts";

const HOUR = 3_600_000;
let world;
async function begin(settings) {
  world = new Inbox({ settings });
  await world.pass(1000);
}
beforeEach(() => begin());

const ASKS = { kind: "replied", asks: true };
const DONE = { kind: "ended", outcome: "done" };
const DEV_SERVER = { kind: "task", task: { id: "dev", kind: "command" }, running: true };
const counts = () => [world.snapshot.attention, world.snapshot.unread];

async function finish(name, ...facts) {
  await world.report(name, "working", 2000);
  await world.tell(name, [...facts, DONE], 10);
}

describe("a finish", () => {
  it("is unread until it is seen, and again by the user's word", async () => {
    await finish("shop");
    expect([counts(), formatHeader(world.snapshot)]).toEqual([[0, 1], "1 finished"]);
    world.act("dismiss");
    expect(counts()).toEqual([0, 0]);
    world.act("unread");
    await world.tell("shop", [{ kind: "elsewhere", known: true }], 120_000);
    expect([counts(), world.notices]).toEqual([[0, 1], []]);
  });

  it("beside a dev server is a finish, and stays seen when that ends", async () => {
    await finish("shop", DEV_SERVER);
    expect(world.row).toMatchObject({ state: "background", unread: true });
    world.act("dismiss");
    await world.tell("shop", [{ ...DEV_SERVER, running: false }], 1000);
    expect(world.row).toMatchObject({ state: "done", unread: false });
  });

  it("is none while a subagent runs, and new when only commands remain", async () => {
    const subagent = { kind: "task", task: { id: "sub", kind: "subagent" }, running: true };
    await finish("shop", DEV_SERVER, subagent, ASKS);
    expect(counts()).toEqual([0, 0]);
    world.act("seen");
    await world.tell("shop", [{ ...subagent, running: false }], 1000);
    expect(world.row).toMatchObject({ state: "background", needsAttention: true });
  });

  it("is announced after 30 s unread, only if the user is known to be elsewhere", async () => {
    await finish("doubt");
    await finish("shop");
    await world.tell("shop", [{ kind: "elsewhere", known: true }], 29_000);
    expect(world.notices).toEqual([]);
    await world.pass(600_000);
    expect(world.notices).toMatchObject([{ title: "Claude finished", body: "102 shop" }]);
  });

  it("that was snoozed is announced when the snooze ends, however short its turn", async () => {
    await finish("shop");
    world.act("snooze");
    expect(counts()).toEqual([0, 0]);
    await world.pass(21 * 60_000);
    expect([counts(), world.notices]).toMatchObject([
      [0, 1],
      [{ body: "101 shop · snooze ended" }],
    ]);
  });

  it("counts, and is not unread, where `count` names done", async () => {
    await begin({ count: ["done"] });
    await finish("shop", DEV_SERVER);
    expect(counts()).toEqual([1, 0]);
  });
});

describe("a reply that ends on a question", () => {
  it.each([
    ["before the end", [ASKS, DONE]],
    ["after the end", [DONE, ASKS]],
  ])("told %s counts, is announced once, and outlasts a look", async (_, facts) => {
    await begin({ finishAlerts: false });
    await world.report("shop", "working", 2000);
    for (const fact of facts) await world.tell("shop", [fact], 100);
    await world.pass(600_000);
    expect([world.row.reason, counts()]).toEqual(["question", [1, 0]]);
    expect(world.notices).toMatchObject([{ title: "Claude asks a question", urgent: true }]);
    world.look(true);
    world.look(false);
    expect(counts()).toEqual([1, 0]);
    world.act("dismiss");
    expect(counts()).toEqual([0, 0]);
  });

  it.each([
    ["a tool", { kind: "tool-started", id: "a" }],
    ["a later reply", { kind: "replied", asks: false }],
    ["a prompt", { kind: "prompted" }],
  ])("is forgotten after %s", async (_, fact) => {
    await finish("shop", ASKS, fact);
    expect([world.row.reason, counts()]).toEqual([null, [0, 1]]);
  });

  it("is only unread with countQuestions off", async () => {
    await begin({ countQuestions: false });
    await finish("shop", ASKS);
    await world.pass(10_000);
    expect([counts(), world.notices]).toEqual([[0, 1], []]);
  });
});

it("lists what counts, the unread, the rest with seen ends after work, and the put aside", async () => {
  await world.report("ready", "ready");
  world.act("dismiss", await world.report("seen", "errored"));
  world.act("snooze", await world.report("snoozed", "blocked"));
  await world.report("busy", "working");
  await finish("unread");
  await finish("asks", ASKS);
  await world.report("blocked", "blocked");
  const order = ["blocked", "asks", "unread", "busy", "seen", "ready", "snoozed"];
  expect(world.rows.map(({ name }) => name)).toEqual(order);
  expect(formatHeader(world.snapshot)).toBe("2 need you · 1 finished");
});

describe("a rate limit", () => {
  const limited = (resetsAt) => ({ ...DONE, outcome: "errored", cause: "rate_limit", resetsAt });
  const quota = (usedPercent, resetsAt, windowMinutes = 300) => ({
    kind: "details",
    details: { limits: [{ usedPercent, windowMinutes, resetsAt }] },
  });

  it("says when it can go on, and is announced once more at the reset, seen or not", async () => {
    const resetsAt = world.now + 2 * HOUR;
    await world.report("shop", "working");
    await world.tell("shop", [limited(resetsAt)], 5000);
    expect(rowOf(world.row, world.now)).toContain("can go on in 2h");
    world.act("dismiss");
    await world.pass(2 * HOUR);
    world.restart(1000);
    await world.pass(600_000);
    expect(world.titlesShown).toEqual(["Claude hit a rate limit", "Claude can go on"]);
    expect(world.notices.findLast(Boolean).at - resetsAt).toBe(1500);
  });

  it("takes its time from a quota that is used up, and stays quiet once work goes on", async () => {
    const resetsAt = world.now + 600_000;
    await world.report("shop", "working");
    await world.tell("shop", [quota(100, resetsAt), limited()], 5000);
    expect(world.row.resetsAt).toBe(new Date(resetsAt).toISOString());
    await world.report("shop", "working", 700_000);
    expect([world.row.resetsAt, world.titlesShown.length]).toEqual([null, 1]);
  });

  it("shows one figure for the sessions that share a quota, until its window ends", async () => {
    const resetsAt = world.now + 600_000;
    for (const [name, used] of Object.entries({ a: 37, b: 41, c: 12 })) {
      await world.report(name, "ready");
      await world.tell(name, [quota(used, resetsAt)]);
    }
    expect(world.snapshot.limits.map((limit) => formatLimit(limit, world.now))).toEqual([
      "Claude: 41% of 5h used, resets in 10m",
    ]);
    await world.pass(600_000);
    expect(world.snapshot.limits).toEqual([]);
  });
});

describe("with showText", () => {
  const text = { kind: "text", lastReply: "Shall I push?" };
  const request = { kind: "text", request: { id: "report", text: "git push origin main" } };

  it("the end of the reply shows, and a block shows its request instead", async () => {
    await begin({ showText: true });
    await finish("shop", ASKS, text);
    await world.pass(3000);
    await world.report("shop", "blocked", 0, { caption: "running git push" });
    await world.tell("shop", [text, request], 3000);
    expect(world.row).toMatchObject({ caption: "running git push", lastReply: null });
    expect(world.notices.filter(Boolean).map(({ body }) => body)).toEqual([
      "101 shop\nShall I push?",
      "101 shop · allow git push?\ngit push origin main",
    ]);
  });
});

describe("what follows a request", () => {
  it("counts at once when the snoozed request was answered and the turn asks again", async () => {
    world.act("snooze", await world.report("shop", "blocked", 60_000));
    await world.report("shop", "working", 1000);
    await world.report("shop", "blocked");
    expect(counts()).toEqual([1, 0]);
  });

  it("counts when another request takes the snoozed one's place, but not for a repeat", async () => {
    const block = (caption) => world.report("shop", "blocked", 1000, { caption });
    world.act("snooze", await block("running make"));
    expect((await block("running make")).needsAttention).toBe(false);
    expect((await block("running git push")).needsAttention).toBe(true);
  });

  it("makes a headless agent attended, if a person answered", async () => {
    const claude = claudeIn(world, { pid: 200, args: ["-p"] }).block();
    claude.status("waiting", { entrypoint: "sdk-cli" });
    await world.pass(5000);
    claude.approve().status("busy", { entrypoint: "sdk-cli" });
    expect(world.row).toMatchObject({ state: "working", headless: false });
  });
});

it("goes to a new block before any further finish", async () => {
  const walk = new Walk();
  const next = () => walk.step(world.engine.views(), 1, world.now).session.name;
  for (const name of ["a", "b"]) await finish(name);
  expect(next()).toBe("a");
  await world.report("shop", "blocked", 1000);
  expect([next(), next(), next(), next()]).toEqual(["shop", "b", "shop", "a"]);
});

it("gives a turn that was made while Beckon was stopped its own time, unread", async () => {
  const claude = claudeIn(world, { pid: 200 }).prompt();
  const reply = { type: "assistant", message: { content: [], stop_reason: "end_turn" } };
  const endTurn = () => claude.line(reply).line({ type: "system", subtype: "turn_duration" });
  endTurn().hook("Stop").status("idle");
  await world.pass(5000);
  world.act("dismiss");
  let endedAt;
  world.restart(60_000, () => {
    claude.line({ type: "user", message: { role: "user", content: "and the tests" } });
    world.now += 10_000;
    endedAt = new Date(world.now).toISOString();
    endTurn().status("idle");
    world.now += 60_000;
  });
  await world.pass(5000);
  expect(world.row).toMatchObject({ state: "done", since: endedAt, unread: true });
});
