import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { sightingAtBox } from "../../src/engine/screens/input-box.ts";
import { paneTextOf } from "../../src/terminals/pane-text.ts";

const screen = (name) =>
  readFileSync(join(import.meta.dirname, `../fixtures/screens/claude/${name}.txt`), "utf8");
const sightingIn = (text) => sightingAtBox(paneTextOf(text));

it.each([
  ["subagent-streaming.none", "working"],
  ["subagent-streaming-draft.none", "after-reply"],
  ["subagent-waiting.none", "resting"],
  ["subagent-cancelled.none", "resting"],
  ["subagent-viewed.none", null],
  ["question-done.none", "resting"],
  ["permission-deny-interrupted.none", "resting"],
  ["start-up.dialog", null],
])("%s: %s", (name, expected) => {
  expect(sightingIn(screen(name))).toBe(expected);
});

it.each(["thinking", "compacting", "shell", "shell-output"])(
  "sees work in %s with the keys hidden and other words",
  (name) => {
    const text = screen(`subagent-${name}.none`).replace("esc to interrupt", "");
    expect(sightingIn(text.replace(/Running|Compacting/, "Busy"))).toBe("working");
  },
);

it("takes no spinner or keys from a reply", () => {
  const quoted = "● It said:\n  ✻ Brewing… (3s)\n  esc to interrupt\n✻ Waiting";
  expect(sightingIn(screen("subagent-waiting.none").replace("✻ Waiting", quoted))).toBe("resting");
});
