import { describe, expect, it } from "vitest";
import { faceOf } from "../../src/tray/face.ts";
import { menuOf } from "../../src/tray/menu.ts";
import { isEnabled } from "../../src/tray/menu-entry.ts";
import { POOL, place } from "../../src/tray/systray-slots.ts";
import { aSession } from "../support/sessions.ts";
import { aView, everyEntry, many } from "./view.ts";

const NOW = 4 * 60_000;
const at = (minutes) => new Date(minutes * 60_000).toISOString();
const labels = (entries) => entries.map((entry) => entry.label);
const find = (view, label) => everyEntry(menuOf(view, NOW)).find((entry) => entry.label === label);
const row = (fields) => menuOf(aView([aSession(fields)]), NOW)[2];
const rulesOf = (view) => find(view, "Manage").children.filter(({ children }) => !children);
const managed = (fields, view) =>
  find(aView([aSession(fields)], view), "Manage").children[0].children;

describe("a session's row", () => {
  it("focuses it with one click", () => {
    expect(row({ branch: "main" })).toMatchObject({
      label: "shop · needs permission · 4m",
      command: { kind: "focus", id: "row-214" },
      dot: "attention",
    });
  });

  it.each([
    [{ since: at(3.5) }, "now"],
    [{ since: at(90) }, "now"],
    [{ snoozedUntil: at(23.9) }, "snoozed, 20m left"],
    [{ muted: true, pinned: true }, "4m · muted · pinned"],
    [{ contextPercent: 79 }, "4m"],
    [{ contextPercent: 91.4, collisions: [305] }, "4m · ⚡ · 91% context"],
  ])("with %j ends in %s", (fields, end) => {
    expect(row(fields).label).toBe(`shop · needs permission · ${end}`);
  });

  it("stays one short line whatever its names hold", () => {
    const nasty = `a\n\0\x1b[31m\u202e\ud800${"x".repeat(5000)}`;
    const fields = Object.fromEntries(
      "name branch host agentLabel caption title lastReply reason"
        .split(" ")
        .map((key) => [key, nasty]),
    );
    for (const { label } of everyEntry(
      menuOf(aView([aSession({ ...fields, state: "errored" })]), NOW),
    )) {
      expect(label).not.toMatch(/[\p{Cc}\p{Cs}\u202e]/u);
      expect(label.length).toBeLessThanOrEqual(52);
    }
  });
});

describe("the menu", () => {
  it("says so when nothing runs, and offers to set up hooks until some are installed", () => {
    expect(labels(menuOf(aView([], { hooksInstalled: false }), NOW))).toEqual([
      ...["No agents need attention", "", "No agents are running", ""],
      ...["Open board", "More", "Set up hooks…", "Quit"],
    ]);
    expect(find(aView(), "Set up hooks…")).toBeUndefined();
  });

  it.each([9, 6, 3, 0])(
    "has at most 17 items of 52 characters, with %i of nine waiting",
    (count) => {
      const limits = [{ agentLabel: "Claude", usedPercent: 91, windowMinutes: 300 }];
      const long = {
        branch: "feature/cart-discounts",
        caption: "editing CartViewController.swift",
      };
      const sessions = many(9, long).map((session, index) =>
        aSession({ ...long, number: session.number, state: index < count ? "blocked" : "working" }),
      );
      const menu = menuOf(aView(sessions, {}, { costUsd: 0, limits }), NOW);
      expect(labels(menu).filter(Boolean).length).toBeLessThanOrEqual(17);
      expect(Math.max(...labels(everyEntry(menu)).map(({ length }) => length))).toBeLessThan(53);
      expect(menu.filter(({ command }) => command?.kind === "focus")).toHaveLength(count);
      expect(everyEntry(menu).filter(({ command }) => command?.kind === "focus")).toHaveLength(9);
      expect(labels(menu).join()).not.toContain("$");
    },
  );

  it("keeps the pinned and the unread in sight, and says what it has folded", () => {
    const sessions = [
      aSession({ number: 1, name: "pin", state: "ready", pinned: true }),
      aSession({ number: 2, name: "docs", state: "done" }),
      ...many(3, { state: "working" }),
      aSession({ number: 3, state: "ready" }),
    ];
    expect(labels(menuOf(aView(sessions), NOW).slice(2, 5))).toEqual([
      "pin · ready · 4m · pinned",
      "docs · finished · 4m",
      "4 others · 3 working",
    ]);
  });

  it("names a host whose link is down on a line of its own", () => {
    const headings = (sessions) => {
      const menu = menuOf(aView(sessions, {}, { hostsDown: ["devbox"] }), NOW);
      expect(place(menu, POOL)).not.toBeNull();
      return labels(menu.slice(0, 2));
    };
    expect(headings([])).toEqual(["⚠ The link to devbox is down", ""]);
    expect(headings(many(1))).toEqual(["1 agent needs attention", "⚠ The link to devbox is down"]);
  });

  it("overflows a thousand sessions into a submenu, and the rest to the board", () => {
    const more = find(aView(many(1000)), "985 others · 985 waiting");
    expect(more.children[0].command).toEqual({ kind: "focus", id: "row-115" });
    expect(more.children.at(-1)).toMatchObject({
      label: "955 more on the board…",
      command: { kind: "open" },
    });
  });

  it("folds fifty headless agents into one line, but not one that needs the user", () => {
    const sessions = [
      aSession({ number: 999, headless: true }),
      ...many(50, { state: "working", headless: true }),
    ];
    expect(labels(menuOf(aView(sessions), NOW).slice(2, 5))).toEqual([
      "shop · needs permission · 4m",
      "50 headless or nested · 50 working",
      "",
    ]);
  });

  it.each([
    [{ state: "blocked" }, true],
    [{ state: "done" }, true],
    [{ state: "done", seen: true }, false],
    [{ state: "working" }, false],
  ])("with %j enables next: %s", (fields, enabled) => {
    expect(isEnabled(find(aView([aSession(fields)]), "Go to next"))).toBe(enabled);
  });

  it("offers to resume in place of pausing, with the time left", () => {
    const paused = aView([], {}, { paused: true, pausedUntil: at(46) });
    expect(find(paused, "Resume notifications (42m left)").command).toEqual({ kind: "resume" });
    expect(find(paused, "Pause notifications for 1h")).toBeUndefined();
    expect(find(aView(), "Pause notifications for 1h").command).toEqual({
      kind: "pause",
      forMs: 3_600_000,
    });
  });

  it("tells finished work at the top, a low quota below the sessions, and others under More", () => {
    const sessions = [...many(2), aSession({ number: 300, state: "done" })];
    const limit = { agentLabel: "Codex", usedPercent: 37, windowMinutes: 300, resetsAt: at(64) };
    const limits = [limit, { ...limit, agentLabel: "Claude", usedPercent: 91 }];
    const view = aView(sessions, {}, { limits });
    const menu = menuOf(view, NOW);
    expect(labels([menu[0], menu[5], menu[6]])).toEqual([
      "2 need you · 1 finished",
      "Claude: 91% of 5h used, resets in 1h",
      "",
    ]);
    expect(labels(find(view, "More").children)).toContain("Codex: 37% of 5h used, resets in 1h");
  });

  it("snoozes or dismisses each waiting session with two clicks, where that does something", () => {
    const view = aView([
      aSession({ dismissable: false }),
      aSession({ number: 300, name: "api", state: "crashed" }),
      aSession({ number: 301, name: "docs", state: "done" }),
      aSession({ number: 302, name: "web", state: "working" }),
    ]);
    const under = (label) => menuOf(view, NOW).find((entry) => entry.label === label).children;
    expect(labels(under("Snooze for 20m"))).toEqual(["Snooze shop", "Snooze docs"]);
    expect(labels(under("Dismiss"))).toEqual(["Dismiss api", "Dismiss docs", "Dismiss all"]);
    expect([under("Snooze for 20m")[0].command, under("Dismiss")[0].command]).toEqual([
      { kind: "act", id: "row-214", action: { kind: "snooze", forMs: 1_200_000 } },
      { kind: "act", id: "row-300", action: { kind: "dismiss" } },
    ]);
  });

  it("ticks the rules in force, and offers the others for each agent and host", () => {
    const view = aView(many(2, { host: "devbox" }), { rules: [{ agent: "claude", mute: true }] });
    const children = rulesOf(view);
    expect(children.map(({ label, checked, command }) => [label, checked, command.on])).toEqual([
      ["Mute claude", true, false],
      ["Mute agents on devbox", false, true],
      ["Hide claude", false, true],
      ["Hide agents on devbox", false, true],
    ]);
  });

  it("offers rules by the alphabet", () => {
    const agents = ["codex", "pi", "claude"];
    const view = aView(agents.map((agent, index) => aSession({ agent, number: 300 + index })));
    expect(rulesOf(view).map(({ label }) => label)).toEqual(
      ["Mute", "Hide"].flatMap((verb) => agents.toSorted().map((agent) => `${verb} ${agent}`)),
    );
  });

  it("turns each switch to its opposite", () => {
    expect(find(aView(), "Sound")).toMatchObject({
      checked: false,
      command: { kind: "switch", name: "sound", on: true },
    });
    expect(find(aView(), "Finish alerts")).toMatchObject({
      checked: true,
      command: { name: "finishAlerts", on: false },
    });
  });
});

describe("managing a session", () => {
  it("shows what is known of it, then what can be done", () => {
    const known = {
      title: "Fix the cart",
      lastReply: "Done.",
      contextPercent: 12,
      costUsd: 1.2,
      changes: 3,
      queued: 1,
    };
    expect(labels(managed({ ...known, collisions: [305, 410] }))).toEqual([
      ...[
        "Fix the cart",
        "Done.",
        "12% context · $1.20 · 3 changed files · 1 queued",
        "⚡ Edited the same file as 305, 410",
      ],
      ...[
        "Snooze 214 for 20m",
        "Snooze 214 for 1h",
        "Snooze 214 for 4h",
        "Dismiss 214",
        "Mute 214",
        "Pin 214",
        "Rename 214…",
        "Forget 214",
        "Always mute the folder of 214",
        "Always hide the folder of 214",
      ],
    ]);
  });

  it("offers the reverse of what was done", () => {
    const kinds = managed({ snoozedUntil: at(9), muted: true, pinned: true }).map(
      ({ command }) => command.action?.kind,
    );
    expect(kinds).toEqual([
      "unsnooze",
      "dismiss",
      "unmute",
      "unpin",
      undefined,
      "forget",
      undefined,
      undefined,
    ]);
  });

  it("offers to mark a finish that was seen as unread, and a rule for its folder on its host", () => {
    const entries = managed({ state: "done", seen: true, cwd: "/src/shop", host: "devbox" });
    expect(labels(entries)).toContain("Mark 214 unread");
    expect(entries.at(-1).command.rule).toEqual({
      folder: "/src/shop",
      host: "devbox",
      hide: true,
    });
  });

  it("lists each snooze length once, and none for a dead session", () => {
    const lengths = (entries) => entries.flatMap(({ command }) => command.action?.forMs ?? []);
    expect(lengths(managed({}, { snoozeMs: 3_600_000 }))).toEqual([3_600_000, 14_400_000]);
    expect(lengths(managed({ state: "crashed" }))).toEqual([]);
  });
});

it("shows a mistake in the settings in the menu and in the tooltip", () => {
  const view = aView([], { hooksInstalled: false, mistake: "config.json, line 3: comma expected" });
  const words = "⚠ config.json, line 3: comma expected";
  expect(menuOf(view, NOW).at(-2).label).toBe(words);
  expect(place(menuOf(view, NOW), POOL)).not.toBeNull();
  expect(faceOf(view).details).toBe(words);
  expect(faceOf(view).summary).toContain(words);
});

it.each([
  [{ hide: false }, "No effect on agents in ~/x"],
  [{ mute: false }, "No effect on agents in ~/x"],
  [{ hide: false, mute: true }, "Mute agents in ~/x"],
  [{ hide: true, mute: false }, "Hide agents in ~/x"],
])("names a rule with %j by what it does", (flags, label) => {
  const view = aView([], { rules: [{ folder: "~/x", ...flags }] });
  expect(labels(rulesOf(view))).toEqual([label]);
});
