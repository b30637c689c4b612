import * as fc from "fast-check";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { linux } from "../../src/platform/linux.ts";
import { macos } from "../../src/platform/macos.ts";
import { windows } from "../../src/platform/windows.ts";
import { STATES } from "../../src/sessions/session.ts";
import { faceOf } from "../../src/tray/face.ts";
import { menuOf } from "../../src/tray/menu.ts";
import { startSystray } from "../../src/tray/systray.ts";
import { helperFault, iconOf, itemOf } from "../../src/tray/systray-items.ts";
import { flatten, POOL, place } from "../../src/tray/systray-slots.ts";
import { aSession } from "../support/sessions.ts";
import { aView, everyEntry, many } from "./view.ts";

// The real helper runs in test/e2e. This one stands for those of macOS and Windows.
const helpers = vi.hoisted(() => []);
vi.mock("../../src/tray/systray-helper.ts", () => ({
  startHelper(_home, menu, events) {
    const pid = async () => 7;
    helpers.push({ menu, events, pid, send: vi.fn(), stop: vi.fn(async () => {}) });
    return helpers.at(-1);
  },
}));

beforeEach(() => {
  helpers.length = 0;
  vi.useFakeTimers();
});
afterEach(() => vi.useRealTimers());

function started(platform, sessions, ready = true) {
  const [onCommand, onStatus] = [vi.fn(), vi.fn()];
  const first = { face: faceOf(aView(sessions)), menu: menuOf(aView(sessions), 0) };
  const tray = startSystray({ home: "", ...first, onCommand, onStatus }, platform);
  if (ready) helpers[0].events.onReady();
  function show(next, now = 0) {
    tray.setFace(faceOf(aView(next)));
    tray.setMenu(menuOf(aView(next), now));
  }
  return { tray, show, onCommand, onStatus };
}

const everyItem = (items) => items.flatMap((item) => [item, ...everyItem(item.items)]);

it("has a slot for every entry of any menu, and shows no separator too many", () => {
  const maybe = (value) => fc.constantFrom(null, value);
  const fields = fc.record({
    state: fc.constantFrom(...STATES),
    headless: fc.boolean(),
    snoozedUntil: maybe("1970-01-02"),
    title: maybe("title"),
    lastReply: maybe("reply"),
    costUsd: maybe(1),
    collisions: fc.constantFrom([], [1]),
  });
  const lists = fc.array(fields, { maxLength: 150, size: "max" });
  const fitsPool = (list, paused, hooksInstalled) => {
    const sessions = list.map((one, number) => aSession({ ...one, number }));
    const menu = menuOf(aView(sessions, { hooksInstalled }, { paused }), 0);
    const shown = flatten(place(menu, POOL)).filter(
      ({ slot, entry }) => entry || slot === "separator",
    );
    expect(shown.map(({ entry }) => entry?.key)).toEqual(everyEntry(menu).map(({ key }) => key));
  };
  fc.assert(fc.property(lists, fc.boolean(), fc.boolean(), fitsPool), {
    seed: 1,
    examples: [[[], true, false]],
  });
});

describe.each([macos, windows])("on $name", (platform) => {
  const firstRow = () => helpers[0].menu.items.findIndex(({ title }) => title.startsWith("shop"));

  it("sends only what changed", () => {
    const { show } = started(platform, many(1));
    show(many(1));
    show(many(1), 60_000);
    const item = expect.objectContaining({
      __id: firstRow() + 1,
      title: "shop · needs permission · 1m",
    });
    expect(helpers[0].send.mock.calls).toEqual([[{ type: "update-item", item }]]);
  });

  it("takes a click that crossed an update to the session whose label was shown", () => {
    const { show, onCommand } = started(platform, many(2));
    show(many(2).reverse());
    for (const { title } of helpers[0].menu.items.slice(firstRow(), firstRow() + 2))
      helpers[0].events.onClick(firstRow() + 1, title);
    expect(onCommand.mock.calls.map(([command]) => command.id)).toEqual(["row-100", "row-101"]);
  });

  it("starts a helper that ended again, with the present count, until it is stopped", async () => {
    const { tray, show, onStatus } = started(platform, many(1));
    helpers[0].events.onEnd("it ended with SIGKILL");
    expect(onStatus).toHaveBeenLastCalledWith(
      expect.objectContaining({ ok: false, detail: expect.stringContaining("SIGKILL") }),
    );
    show(many(2));
    await vi.advanceTimersByTimeAsync(1000);
    expect(helpers[1].menu.tooltip).toBe("2 agents need attention");
    helpers[1].events.onEnd("again");
    await tray.stop();
    await vi.advanceTimersByTimeAsync(120_000);
    expect(helpers).toHaveLength(2);
  });

  it("tells of a helper that never answers within five seconds", async () => {
    const { onStatus } = started(platform, [], false);
    await vi.advanceTimersByTimeAsync(4999);
    expect(onStatus).toHaveBeenCalledWith(expect.objectContaining({ ok: false }));
  });
});

it("hides nothing on Windows, and starts one new helper for a burst of new shapes, with the icon right at once", async () => {
  const { show } = started({ ...windows, hasOpenMenu: async () => false }, many(1));
  show(many(2));
  show(many(3));
  expect(helpers[0].send.mock.calls.map(([action]) => action.type)).toEqual([
    "update-menu",
    "update-menu",
  ]);
  await vi.advanceTimersByTimeAsync(3000);
  expect(helpers).toHaveLength(2);
  expect(helpers[0].stop).toHaveBeenCalled();
  expect(everyItem(helpers[1].menu.items)).toHaveLength(
    everyEntry(menuOf(aView(many(3)), 0)).length,
  );
});

it("keeps the helper on Windows for as long as its menu is open", async () => {
  const open = new Set([7]);
  const { show } = started({ ...windows, hasOpenMenu: async (pid) => open.has(pid) }, many(1));
  show(many(2));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(helpers[0].stop).not.toHaveBeenCalled();
  open.clear();
  await vi.advanceTimersByTimeAsync(500);
  expect(helpers[0].stop).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(500);
  expect(helpers).toHaveLength(2);
});

it("keeps one helper on macOS however the list grows", async () => {
  started(macos, []).show(many(500));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(helpers).toHaveLength(1);
});

it.each([
  [linux, { title: "☑ aˍb & <c>" }],
  [macos, { title: "a_b & <c>", checked: true }],
  [windows, { title: "a_b && <c>", checked: true }],
])("spells a ticked label for $0.name", (platform, item) => {
  expect(
    itemOf({ slot: "item", entry: { label: "a_b & <c>", checked: true } }, platform),
  ).toMatchObject(item);
});

it("gives Windows an ICO and the others a PNG", () => {
  const start = (platform) =>
    Buffer.from(iconOf(faceOf(aView()), platform).icon, "base64").toString("hex", 0, 4);
  expect([start(windows), start(macos)]).toEqual(["00000100", "89504e47"]);
});

it.each([
  [macos, "arm64", "spawn EBADARCH", /x86-64.*arm64/, /rosetta.*swiftbar/],
  [linux, "arm64", "spawn ENOEXEC", /x86-64.*arm64/, /"dbus"/],
  [windows, "arm64", "spawn UNKNOWN", /x86-64.*arm64/, /Windows 11/],
  [
    linux,
    "x64",
    "error while loading shared libraries: libappindicator3.so.1",
    /libappindicator3/,
    /libayatana/,
  ],
])(
  "says what works when the helper cannot run on $0.name $1",
  (platform, arch, cause, detail, remedy) => {
    expect(helperFault(cause, platform, arch)).toEqual({
      ok: false,
      detail: expect.stringMatching(detail),
      remedy: expect.stringMatching(remedy),
    });
  },
);
