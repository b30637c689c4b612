// The fixtures are real agents' screens, captured from tmux. A file's name ends in the reason of
// the request that was open, or in "none". Those labels are model-labelled.
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { agentNamed } from "../../src/agents/catalog.ts";
import { findDialog } from "../../src/engine/screens/dialog.ts";
import { paneTextOf } from "../../src/terminals/pane-text.ts";

const FOLDER = join(import.meta.dirname, "../fixtures/screens");
const captured = [...new Bun.Glob("*/*.txt").scanSync(FOLDER)].sort().map((file) => ({
  file,
  agent: file.split(/[\\/]/)[0],
  expected: file.split(".").at(-2),
  text: fs.readFileSync(join(FOLDER, file), "utf8"),
}));

const reasonIn = (dump, { agent = "", rowsBelowCursor } = {}) =>
  findDialog(paneTextOf(dump, rowsBelowCursor), agentNamed(agent)?.screen?.dialogs)?.reason ??
  "none";

describe("a real screen", () => {
  it.each(captured)("$file", ({ agent, expected, text }) => {
    expect(reasonIn(text, { agent })).toBe(expected);
  });

  const dialogs = captured.filter(({ expected }) => expected !== "none");
  const prompts = captured.filter(({ file }) => file.includes("question-done"));
  it.each(prompts)("with any dialog quoted above the prompt of $agent is no request", (prompt) => {
    const bottom = prompt.text.trimEnd().split("\n").slice(-8).join("\n");
    const blocking = dialogs.filter(
      ({ text }) => reasonIn(`${text}\n${bottom}`, prompt) !== "none",
    );
    expect(blocking.map(({ file }) => file)).toEqual([]);
  });
});

describe("a made-up screen", () => {
  it.each([
    ["permission", "Add main.py to the chat? (Y)es/(N)o/(D)on't ask again [Yes]: "],
    ["permission", "Run shell command? (Y)es/(N)o [Yes]:"],
    ["permission", "Overwrite it? [y/N] "],
    ["permission", "Apply these changes [Y/n/a]? "],
    ["permission", "Are you sure you want to continue connecting (yes/no/[fingerprint])? "],
    [
      "permission",
      "◆  Call the tool above, do you allow?\n│  ● Allow\n│  ○ Always Allow\n│  ○ Deny\n└",
    ],
    [
      "permission",
      "Run this command?\nNot in allowlist: make\n → Run (y) (enter)\n   Skip (esc or n)",
    ],
    ["permission", "Do you want to proceed?\n> 1. Yes\n  2. No"],
    ["question", "? Pick a database (Use arrow keys)\n❯ SQLite\n  Postgres"],
    ["question", "どの色にしますか？\n❯ 1. 赤\n  2. 青"],
    ["question", "Which one?\n1) Red\n2) Blue\nEnter your choice [1-2]: "],
    ["dialog", "You have hit your usage limit.\n❯ 1. Wait for the reset\n  2. Upgrade"],
    ["dialog", "  A new version is out\n› 1. Get it\n  2. Not now\n  enter select · esc back"],
    ["dialog", "  Meet the new model\n› 1. Try it\n  2. Keep the old\n  Press enter to continue"],
    ["dialog", "Paste your access token\n> \nEnter to continue · Esc to quit"],
    ["none", "Rename this session\n> cart\nEnter to save · Esc to cancel"],
    ["none", "● Set your API key first.\nRename this session\n> \nEnter to save · Esc to cancel"],
    ["none", "Set your API key first.\n> \nEnter to send · Esc to cancel"],
    ["none", "> make the script ask Continue? (y/n)"],
    ["none", "Done.\nacme> make the script\n      ask Continue? (y/n)"],
    ["none", ">>> make the script\n... ask Continue? [y/N]"],
    ["none", "What is next?\n> 1. add tests\n  2. skip the docs"],
    ["none", ""],
    ["none", "Shall I go on?"],
    ["none", "Shall I go on? (y/n)\n\n> "],
    ["none", "Overwrite it? [y/N] y"],
    ["none", "It prints (y/n) and waits."],
    ["none", "Which do you prefer?\n1. Red\n2. Blue\n\n> "],
    ["none", "Which do you prefer?\n1. Red\n2. Blue"],
    ["none", "Is this the quote?\n> 1. Red\n> 2. Blue"],
    [
      "none",
      "● Which colour?\n────────────\n❯ 1. make it red\n  2. test it\n────────────\n  ? for shortcuts",
    ],
    ["none", "● Go on?\n────────────\n❯ Yes please\n  no tests\n────────────\n  ? for shortcuts"],
    ["none", "• Which colour?\n\n› 1. make it red\n  2. test it\n\n  a-model · ~/shop"],
    ["none", "• Which colour?\n\n  Select Model\n\n› 1. Small\n  2. Large\n\n  Enter to confirm"],
    ["none", "Which colour?\n────────────\n Theme\n ❯ 1. Dark\n   2. Light\n Enter to select"],
  ])("is %s: %j", (expected, dump) => {
    expect(reasonIn(dump)).toBe(expected);
  });

  it("takes the cursor's move to the next line for the answer Enter", () => {
    const dump = "Overwrite it? [Y/n] \n\n\n";
    expect([2, 1].map((rowsBelowCursor) => reasonIn(dump, { rowsBelowCursor }))).toEqual([
      "permission",
      "none",
    ]);
  });

  it("takes a list for typed where the cursor shows on its last line", () => {
    const dump = "Which one?\n❯ 1. red\n  2. blue\n\n";
    const reasons = [true, false].map((shows) => findDialog(paneTextOf(dump, 1, shows))?.reason);
    expect(reasons).toEqual([undefined, "question"]);
  });

  it("judges a very long line at once", () => {
    for (const filler of [" ", "│", "(y/n", "❯ "])
      expect(reasonIn(`a${filler.repeat(100_000)}b`)).toBe("none");
  });
});
