import { describe, expect, it } from "vitest";
import { composePush, duePush, markPushed } from "../../src/notify/push-policy.ts";
import { aSession, aSnapshot } from "../support/sessions.ts";

const AFTER = 120_000;
const blockedAt = (ms, number = 214, fields = {}) =>
  aSession({ number, since: new Date(ms).toISOString(), ...fields });

/** Follows the policy's own deadlines to the end. */
function pushesOf(snapshot, pushed = {}) {
  const pushes = [];
  for (let now = 0; now !== null; ) {
    const { due, askAgainAt } = duePush(snapshot, pushed, AFTER, now);
    if (due.length === 0) now = askAgainAt;
    else pushes.push([now - AFTER, due.map(({ number }) => number)]);
    pushed = markPushed(pushed, due, snapshot);
  }
  return pushes;
}

describe("what is pushed", () => {
  it("is a block that has stood for the set time, once", () => {
    expect(pushesOf(aSnapshot([blockedAt(0)]))).toEqual([[1500, [214]]]);
  });

  it("is one push for a burst, and another for a later block", () => {
    const sessions = [
      blockedAt(0, 101),
      blockedAt(2000, 102),
      blockedAt(4500, 103),
      blockedAt(30_000, 104),
    ];
    expect(pushesOf(aSnapshot(sessions))).toEqual([
      [5000, [101, 102, 103]],
      [31_500, [104]],
    ]);
  });

  it.each([
    ["muted", aSnapshot([blockedAt(0, 214, { muted: true })])],
    ["snoozed or looked at", aSnapshot([blockedAt(0, 214, { needsAttention: false })])],
    ["errored", aSnapshot([blockedAt(0, 214, { state: "errored" })])],
    ["held by a pause", aSnapshot([blockedAt(0)], { paused: true })],
  ])("is nothing for a session that is %s", (_, snapshot) => {
    expect(pushesOf(snapshot)).toEqual([]);
  });

  it("is a session's next block, but not the one that was pushed before a restart", () => {
    const pushed = { "row-214": blockedAt(0).since };
    expect(pushesOf(aSnapshot([blockedAt(0)]), pushed)).toEqual([]);
    expect(pushesOf(aSnapshot([blockedAt(9)]), pushed)).toHaveLength(1);
  });

  it("is remembered only for sessions that still have a row", () => {
    const [lost, due] = [aSession({ number: 101, state: "unknown" }), blockedAt(0)];
    const marks = markPushed({ gone: "then", [lost.id]: "then" }, [due], aSnapshot([lost, due]));
    expect(marks).toEqual({ [lost.id]: "then", [due.id]: due.since });
  });
});

describe("what a push says", () => {
  it("is the status, without the path or the text that the user may have turned on", () => {
    const fields = {
      branch: "main",
      caption: "running cargo test",
      cwd: "/SECRET",
      title: "SECRET",
      lastReply: "SECRET",
    };
    const push = composePush([blockedAt(0, 214, fields)], AFTER);
    expect(push).toMatchObject({
      title: "Claude needs permission",
      message: "214 shop (main) · running cargo test · 2m",
    });
    expect(JSON.stringify(push)).not.toContain("SECRET");
  });

  it("fits in one ntfy message however many wait", () => {
    const push = composePush(
      Array.from({ length: 50 }, (_, index) => blockedAt(0, index, { name: "🦀".repeat(200) })),
      AFTER,
    );
    expect(push.title).toBe("50 agents need attention");
    expect(push.message).toMatch(/\nand 42 more$/);
    expect(Buffer.byteLength(push.message)).toBeLessThan(4096);
  });
});
