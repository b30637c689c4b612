import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { focus } from "../../src/terminals/focus.ts";
import { lookedAt } from "../../src/terminals/presence.ts";
import { readTitle } from "../../src/terminals/title.ts";
import { aTable, HOSTILE, stage } from "./staged.ts";

const system = vi.hoisted(() => ({}));
vi.mock("../../src/system/run.ts", async () => (await import("./staged-run.ts")).stagedRun);
vi.mock("../../src/terminals/desktops/user32.ts", () => {
  const at = (handle) => system.windows[Number(handle) - 1];
  const fill = (buffer, text = "") => buffer.write(text, "utf16le") / 2;
  const user32 = {
    FindWindowExW: (_, after) => (at(after + 1n) ? after + 1n : 0n),
    GetWindow: (handle) => at(handle).owner ?? 0n,
    GetForegroundWindow: () => system.front,
    GetWindowThreadProcessId(handle, pid) {
      pid?.set([at(handle).pid]);
      return 500 + Number(handle);
    },
    GetWindowTextW: (handle, buffer) => fill(buffer, at(handle).title),
    GetClassNameW: (handle, buffer) => fill(buffer, at(handle).kind),
    IsWindowVisible: () => 1,
    IsIconic: (handle) => at(handle).minimised,
    ShowWindowAsync: (handle, how) => Object.assign(at(handle), { minimised: how !== 9 }),
    SetForegroundWindow: (handle) =>
      system.attached === 500 + Number(system.front) && Object.assign(system, { front: handle }),
    AttachThreadInput: (_, thread, on) => Object.assign(system, { attached: on && thread }),
    GetCurrentThreadId: () => 1,
    GetLastInputInfo: (info) => info[0] === 8 && info.fill(system.lastInput, 1),
    GetTickCount: () => 1000,
  };
  return { user32 };
});

const table = aTable([
  [2, 1, "explorer"],
  [10, 2, "WindowsTerminal"],
  ...[11, 12, 13].map((pid) => [pid, 10, "pwsh"]),
  [20, 2, "cmd"],
  [30, 2, "claude"],
]);
const places = [11, 12, 20].map((pid) => table.place(pid));

let tests = 0;
beforeEach(() => {
  const terminal = {
    pid: 10,
    kind: "CASCADIA_HOSTING_WINDOW_CLASS",
    title: HOSTILE,
    minimised: true,
  };
  const tab = (pid, owner) => ({ pid, owner, kind: "PseudoConsoleWindow" });
  const windows = [
    { pid: 2, title: "Files" },
    { ...terminal },
    { ...terminal },
    { pid: 20, kind: "ConsoleWindowClass", title: "cmd" },
  ];
  // The last input was just before the clock's 32 bits ran over.
  Object.assign(system, {
    front: 1n,
    lastInput: 2 ** 32 - 1000,
    windows: [...windows, tab(11, 2n), tab(12, 3n), tab(13, 3n)],
  });
  stage({ platform: "win32" });
  // What is remembered of one test's titles is stale in the next.
  const later = ++tests * 60_000;
  const now = performance.now.bind(performance);
  vi.spyOn(performance, "now").mockImplementation(() => now() + later);
  // The child that keeps a marker as a console's title.
  vi.spyOn(Bun, "spawn").mockImplementation((command) => {
    system.marked = { pid: Number(command.at(-3)), marker: command.at(-1) };
    return { stdin: { end: () => delete system.marked }, exited: Promise.resolve(0) };
  });
});

afterEach(() => vi.restoreAllMocks());

/** The second window's tabs have these titles, by pid, and UI Automation answers. */
function withTabs(titles, front) {
  const show = (pid) => Object.assign(system.windows[2], { title: titles[pid], tab: pid });
  show(front);
  return stage({ platform: "win32" }, (command, options) => {
    if (command.endsWith("console-title 12 13")) return JSON.stringify([titles[12], titles[13]]);
    const { BECKON_WINDOW, BECKON_MARKER } = options?.env ?? {};
    const findsTab = BECKON_WINDOW === "3" && BECKON_MARKER === system.marked?.marker;
    return findsTab && show(system.marked.pid) ? "" : undefined;
  });
}

describe("Windows", () => {
  it("restores and raises the Windows Terminal window that has the agent's tab, past the foreground lock", async () => {
    expect(await focus(places[0], table)).toEqual({
      reached: "pane",
      where: "Windows Terminal",
      remedy: null,
    });
    expect([system.front, system.windows[1].minimised, system.attached]).toEqual([2n, false, 0]);
    expect([await lookedAt(places, table), await readTitle(places[0], table)]).toEqual([
      [true, false, false],
      HOSTILE,
    ]);
  });

  it("selects one of several tabs, and takes only the one in front as looked at", async () => {
    const calls = withTabs({ 12: "shop", 13: "api" }, 13);
    system.front = 3n;
    const tabs = [12, 13].map((pid) => table.place(pid));
    for (const _ of [1, 2]) expect(await lookedAt(tabs, table)).toEqual([false, true]);
    expect(calls).toHaveLength(1);
    system.front = 1n;
    expect((await focus(tabs[0], table)).reached).toBe("pane");
    expect([system.front, system.windows[2].tab, system.marked]).toEqual([3n, 12, undefined]);
    expect(await lookedAt(tabs, table)).toEqual([true, false]);
  });

  it("selects a tab among equal titles, and takes none of them as looked at", async () => {
    withTabs({ 12: "shop", 13: "shop" }, 13);
    expect([(await focus(places[1], table)).reached, system.windows[2].tab]).toEqual(["pane", 12]);
    expect(await lookedAt(places, table)).not.toContain(true);
  });

  it("gets only to the window where UI Automation fails", async () => {
    expect(await focus(places[1], table)).toMatchObject({
      reached: "window",
      remedy: expect.stringContaining("a tab of its own"),
    });
    expect([system.front, await lookedAt(places, table)]).toEqual([3n, [false, false, false]]);
  });

  it("raises a classic console, and knows when its user has gone", async () => {
    expect([(await focus(places[2], table)).reached, await lookedAt(places, table)]).toEqual([
      "pane",
      [false, false, true],
    ]);
    system.lastInput -= 60_000;
    expect(await lookedAt(places, table)).toEqual([false, false, false]);
  });

  it("does not take Explorer's window for that of a program which Explorer started", async () => {
    expect((await focus(table.place(30), table)).reached).toBe("nothing");
  });
});
