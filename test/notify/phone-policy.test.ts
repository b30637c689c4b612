import { describe, expect, it } from "vitest";
import { configSchema } from "../../src/config/schema.ts";
import { decide, markTold, newMemory } from "../../src/notify/decide.ts";
import { phonePolicy } from "../../src/notify/policy.ts";
import { composePush } from "../../src/notify/push-wording.ts";
import { aSession, aView } from "../support/sessions.ts";

const AFTER = 120_000;
const blockedAt = (ms, number = 214, fields = {}) =>
  aSession({ number, since: new Date(ms).toISOString(), ...fields });

/** Follows the policy's own deadlines to the end. */
function pushesOf(sessions, { told, paused = false, fields, push } = {}) {
  const views = sessions.map((session) => aView(session, fields));
  const pushes = [];
  let memory = newMemory(60_000, told);
  for (let now = 60_000; now < Infinity; ) {
    const decision = decide(memory, views, phonePolicy(configSchema.parse({ push })), paused, now);
    memory = decision.memory;
    if (decision.send.length > 0) {
      pushes.push([now - AFTER, decision.send.map(({ view }) => view.session.number)]);
      memory = markTold(memory, decision.send, views, now);
    }
    now = decision.askAgainAt;
  }
  return pushes;
}

describe("what is pushed", () => {
  it("is a block that has stood for the set time, once, also from before the start", () => {
    expect(pushesOf([blockedAt(0)])).toEqual([[1500, [214]]]);
  });

  it("is one push for a burst, and another for a later block", () => {
    const sessions = [0, 2000, 4500, 30_000].map((ms, index) => blockedAt(ms, 101 + index));
    expect(pushesOf(sessions)).toEqual([
      [5000, [101, 102, 103]],
      [31_500, [104]],
    ]);
  });

  it.each([
    ["muted", blockedAt(0, 214, { muted: true }), {}],
    ["snoozed or looked at", blockedAt(0), { fields: { quiet: true } }],
    ["interrupted", blockedAt(0, 214, { state: "interrupted" }), {}],
    ["errored and seen", blockedAt(0, 214, { state: "errored", seen: true }), {}],
    ["held by a pause", blockedAt(0), { paused: true }],
  ])("is nothing for a session that is %s", (_, session, options) => {
    expect(pushesOf([session], options)).toEqual([]);
  });

  it.each([
    ["a failure", "errored", null, {}, 1],
    ["a crash", "crashed", null, {}, 1],
    ["a finish that asks", "done", { asks: true }, {}, 1],
    ["a plain finish", "done", { asks: false }, {}, 0],
    ["a plain finish, by the setting", "done", { asks: false }, { finishes: true }, 1],
  ])("for %s that is not seen is as set", (_, state, finish, push, count) => {
    const fields = { finish: finish && { ...finish, workedAt: 0, tookMs: 1 } };
    expect(pushesOf([blockedAt(0, 214, { state })], { fields, push })).toHaveLength(count);
  });

  it("is a session's next block, but not the one that was pushed before a restart", () => {
    const told = { "row-214": { blocked: { at: 0 } } };
    expect(pushesOf([blockedAt(0)], { told })).toEqual([]);
    expect(pushesOf([blockedAt(9)], { told })).toHaveLength(1);
  });

  it("is remembered only for sessions that still have a row", () => {
    const [lost, due] = [aView(aSession({ number: 101, state: "unknown" })), aView(blockedAt(0))];
    const then = { blocked: { at: 1 } };
    const memory = newMemory(0, { gone: then, "row-101": then });
    const { told } = markTold(memory, [{ view: due, state: "blocked" }], [lost, due], 7);
    expect(told).toEqual({ "row-101": then, "row-214": { blocked: { at: 7 } } });
  });
});

describe("what a push says", () => {
  const pushOf = (sessions) => {
    const views = sessions.map((session) => aView(session));
    const announcements = views.map((view) => ({ view, state: "blocked", occasion: "new" }));
    return composePush(announcements, views, AFTER);
  };

  it("is the status, without the path or the text that the user may have turned on", () => {
    const fields = {
      branch: "main",
      caption: "running cargo test",
      request: "wants to run cargo test",
      cwd: "/SECRET",
      where: "SECRET/shop",
      requestText: "SECRET",
      title: "SECRET",
      lastReply: "SECRET",
    };
    const push = pushOf([blockedAt(0, 214, fields)]);
    expect(push).toMatchObject({
      title: "Claude needs permission",
      message: "214 shop (main) · allow cargo test? · 2m",
    });
    expect(JSON.stringify(push)).not.toContain("SECRET");
  });

  it("fits in one ntfy message however many wait", () => {
    const push = pushOf(
      Array.from({ length: 50 }, (_, index) => blockedAt(0, index, { name: "🦀".repeat(200) })),
    );
    expect(push.title).toBe("50 agents need attention");
    expect(push.message).toMatch(/\nand 42 more$/);
    expect(Buffer.byteLength(push.message)).toBeLessThan(4096);
  });
});
