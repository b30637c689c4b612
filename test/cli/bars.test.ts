import { expect, it } from "vitest";
import { BARS } from "../../src/cli/bars.ts";
import { aSession, aSnapshot } from "../support/sessions.ts";

const snapshotOf = (...states) =>
  aSnapshot(states.map((state, index) => aSession({ number: 100 + index, state })));

it("tells finished work in every format but the short one", () => {
  const snapshot = snapshotOf("blocked", "done", "done");
  expect(BARS.short(snapshot)).toBe("1");
  expect(BARS.tmux(snapshot).replace(/#\[.*?\]/g, "")).toBe(" 1 waiting  2 finished ");
  expect(JSON.parse(BARS.waybar(snapshot)).tooltip).toMatch(/^1 needs you · 2 finished\n/);
  expect(BARS.swiftbar(snapshotOf("done", "done"))).toMatch(/^✓ 2\n---\n2 finished\n/);
  expect(BARS.tmux(snapshotOf("working"))).toBe("");
});

it.each([
  ["attention", "1", snapshotOf("blocked", "done")],
  ["done", "✓ 1", snapshotOf("done", "working")],
  ["working", "◐", snapshotOf("working")],
  ["idle", "○", snapshotOf()],
  ["stopped", "◌", null],
])(
  "gives waybar's class %s the text %s, without which it would be hidden",
  (mood, text, snapshot) => {
    expect(JSON.parse(BARS.waybar(snapshot))).toMatchObject({ class: mood, text });
  },
);

it.each([
  [[], "⚠", "link-down"],
  [["done"], "✓ 1 ⚠", "link-down"],
  [["blocked"], "1 ⚠", "attention"],
])("warns of a link that is down beside %j, in all but the short format", (states, text, mood) => {
  const snapshot = { ...snapshotOf(...states), hostsDown: ["devbox", "gpu"] };
  const tooltip = expect.stringContaining("The links to devbox and gpu are down");
  expect(JSON.parse(BARS.waybar(snapshot))).toMatchObject({ text, class: mood, tooltip });
  expect(BARS.swiftbar(snapshot).split("\n")[0]).toContain(text);
  expect(BARS.tmux(snapshot)).toMatch(/ devbox down .* gpu down /);
  expect(BARS.short(snapshot)).toBe(`${snapshot.attention}`);
});
