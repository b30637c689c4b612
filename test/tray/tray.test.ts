import { afterEach, expect, it, vi } from "vitest";
import { startTray } from "../../src/tray/tray.ts";
import { eventually } from "../support/beckon.ts";
import { aView, many } from "./view.ts";

const backend = vi.hoisted(() => ({
  started: false,
  setFace: vi.fn(),
  setMenu: vi.fn(),
  stop: vi.fn(),
}));
vi.mock("../../src/tray/dbus-tray.ts", () => ({
  startDbusTray: () => Object.assign(backend, { started: true }),
}));

afterEach(() => vi.useRealTimers());

it("changes the icon at once, gathers changes of the menu, and keeps its times fresh only while it has any", async () => {
  const tray = startTray({ backend: "dbus", home: "", log() {}, onCommand() {} });
  await eventually(() => expect(backend.started).toBe(true));
  vi.useFakeTimers({ now: 0 });
  const firstRow = () => backend.setMenu.mock.lastCall[0][2].label;

  for (let count = 0; count <= 5; count++) tray.show(aView(many(count)));
  expect(backend.setFace.mock.lastCall[0].icon).toBe("5");
  vi.advanceTimersByTime(1000);
  expect(backend.setMenu).toHaveBeenCalledTimes(2);
  expect(firstRow()).toMatch(/now$/);

  vi.advanceTimersByTime(120_000);
  expect(backend.setMenu).toHaveBeenCalledTimes(4);
  expect(firstRow()).toMatch(/2m$/);

  tray.show(aView());
  vi.advanceTimersByTime(1000);
  expect(vi.getTimerCount()).toBe(0);
  await tray.stop();
  expect(backend.stop).toHaveBeenCalledOnce();
});

it("lets a working agent's caption wait, but not a change of state", async () => {
  backend.started = false;
  const tray = startTray({ backend: "dbus", home: "", log() {}, onCommand() {} });
  await eventually(() => expect(backend.started).toBe(true));
  vi.useFakeTimers({ now: 0 });
  const rowAfter = (ms, fields) => {
    if (fields) tray.show(aView(many(1, fields)));
    vi.advanceTimersByTime(ms);
    return backend.setMenu.mock.lastCall[0][2].label;
  };
  expect(rowAfter(1000, { state: "working", caption: "running make" })).toContain("running make");
  expect(rowAfter(1000, { state: "working", caption: "running ls" })).toContain("running make");
  expect(rowAfter(10_000)).toContain("running ls");
  expect(rowAfter(300, { state: "blocked" })).toContain("needs permission");
  const since = new Date(Date.now() - 50_000).toISOString();
  expect(rowAfter(9000, { since })).toMatch(/now$/);
  expect(rowAfter(1000), "the age moves on at its own full minute").toMatch(/1m$/);
  await tray.stop();
});
