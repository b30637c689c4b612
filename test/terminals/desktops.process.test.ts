import { describe, expect, it, vi } from "vitest";
import { diagnose } from "../../src/terminals/diagnose.ts";
import { focus } from "../../src/terminals/focus.ts";
import { lookedAt } from "../../src/terminals/presence.ts";
import { readTitle } from "../../src/terminals/title.ts";
import { aTable, HOSTILE, niri, raised, stage } from "./staged.ts";

const machine = vi.hoisted(() => ({ sinceKeyMs: 0, bus: undefined }));
vi.mock("../../src/system/run.ts", async () => (await import("./staged-run.ts")).stagedRun);
vi.mock("../../src/terminals/ttys.ts", async (real) => ({
  ...(await real()),
  sinceKeyMs: () => machine.sinceKeyMs,
}));
vi.mock("../../src/system/bus.ts", async (real) => ({
  ...(await real()),
  call: async (...words) => machine.bus(...words),
}));

const twoWindows = aTable([
  [10, 1, "ghostty"],
  [11, 10, "claude", "/dev/pts/1"],
  [20, 1, "alacritty"],
  [21, 20, "claude", "/dev/pts/2"],
]);
const places = [twoWindows.place(11), twoWindows.place(21)];

describe("niri", () => {
  it("raises a window by its id, whatever its title, and tells which is looked at", async () => {
    const calls = niri([
      [7, 10, HOSTILE],
      [8, 20, ""],
    ]);
    expect(await lookedAt(places, twoWindows)).toEqual([false, true]);
    expect(await focus(places[0], twoWindows)).toEqual({
      reached: "pane",
      where: "Ghostty on /dev/pts/1",
      remedy: null,
    });
    expect(raised(calls)).toEqual(["7"]);
    expect([await lookedAt(places, twoWindows), await readTitle(places[0], twoWindows)]).toEqual([
      [true, false],
      HOSTILE,
    ]);
  });
});

describe("the cost of presence", () => {
  const many = Array.from({ length: 20 }, (_, index) => 100 + index);
  const table = aTable([
    [20, 1, "foot"],
    [21, 20, "tmux: client", "/dev/pts/2"],
    [30, 1, "tmux: server"],
    ...many.map((pid) => [pid, 30, "claude", `/dev/pts/${pid}`]),
  ]);
  const inTmux = many.map((pid) => table.place(pid));
  const listing = `${many.map((pid) => `pane\t%${pid}\t${pid}\n`).join("")}client\t21\t/dev/pts/2\t$0\t%105\n`;

  it("asks each program once for twenty places", async () => {
    const calls = niri([[8, 20, ""]], () => listing);
    expect(
      (await lookedAt(inTmux, table)).flatMap((looked, index) => (looked ? index : [])),
    ).toEqual([5]);
    expect(calls.map(([program]) => program)).toEqual(["niri", "tmux"]);
  });

  it("does not ask tmux while a window with no terminal is in front", async () => {
    const calls = niri([[9, 99, "browser"]], () => listing);
    expect(await lookedAt(inTmux, table)).not.toContain(true);
    expect(calls.map(([program]) => program)).toEqual(["niri"]);
  });

  it("starts nothing while no terminal has had a key", async ({ onTestFinished }) => {
    const calls = niri([[8, 20, ""]], () => listing);
    machine.sinceKeyMs = 60_000;
    onTestFinished(() => Object.assign(machine, { sinceKeyMs: 0 }));
    expect(await lookedAt(inTmux, table)).not.toContain(true);
    expect(calls).toEqual([]);
  });
});

describe("Hyprland", () => {
  function hyprland(accepted) {
    let front = "0x2b";
    const clients = [
      { address: "0x1a", pid: 10, title: HOSTILE, class: "a", mapped: true },
      { address: "0x2b", pid: 20, title: "", class: "b", mapped: true },
    ];
    return stage({ env: { HYPRLAND_INSTANCE_SIGNATURE: "x" } }, (command) => {
      if (command === "hyprctl -j clients") return JSON.stringify(clients);
      if (command === "hyprctl -j activewindow") return JSON.stringify({ address: front });
      if (command !== `hyprctl dispatch ${accepted}`) return "Invalid dispatcher";
      front = "0x1a";
      return "ok\n";
    });
  }

  it.each([
    ["focuswindow address:0x1a", 1],
    ['hl.dsp.focus({ window = "address:0x1a" })', 2],
  ])("raises a window where the command is %s", async (accepted, tries) => {
    const calls = hyprland(accepted);
    expect((await focus(places[0], twoWindows)).reached).toBe("pane");
    expect(calls.filter((call) => call[1] === "dispatch")).toHaveLength(tries);
    expect(await lookedAt(places, twoWindows)).toEqual([true, false]);
  });

  it("does not take a refusal that exits 0 for success", async () => {
    hyprland("something newer");
    expect(await focus(places[0], twoWindows)).toMatchObject({
      reached: "nothing",
      remedy: expect.stringContaining("did not bring"),
    });
  });
});

describe("GNOME on Wayland", () => {
  const gnome = {
    env: { WAYLAND_DISPLAY: "wayland-0", DISPLAY: ":0", XDG_CURRENT_DESKTOP: "ubuntu:GNOME" },
  };

  it("raises a window through the extension, and takes idle time from Mutter", async () => {
    stage(gnome);
    let [front, idle] = [2, 0n];
    machine.bus = ({ name, path, interface: kind }, member, signature, id) => {
      const method = `${name} ${path} ${kind}.${member}(${signature ?? ""})`;
      const extension =
        "org.gnome.Shell /org/gnome/Shell/Extensions/Windows org.gnome.Shell.Extensions.Windows";
      if (method === `${extension}.Activate(u)`) front = id;
      if (method === `${extension}.List()`)
        return JSON.stringify(
          [1, 2].map((id) => ({ id, pid: id * 10, title: HOSTILE, focus: id === front })),
        );
      return (
        method ===
          "org.gnome.Mutter.IdleMonitor /org/gnome/Mutter/IdleMonitor/Core org.gnome.Mutter.IdleMonitor.GetIdletime()" &&
        idle
      );
    };
    expect((await focus(places[0], twoWindows)).reached).toBe("pane");
    expect(await lookedAt(places, twoWindows)).toEqual([true, false]);
    idle = 60_000n;
    expect(await lookedAt(places, twoWindows)).toEqual([false, false]);
  });

  it("says where the session is and names the extension when that is missing", async () => {
    stage(gnome);
    machine.bus = () => Promise.reject(new Error("UnknownMethod"));
    const remedy = expect.stringContaining("GNOME extension");
    expect(await focus(places[0], twoWindows)).toEqual({
      reached: "nothing",
      where: "Ghostty on /dev/pts/1",
      remedy,
    });
    expect(await diagnose()).toMatchObject([{ ok: false, remedy }]);
  });
});

describe("where no window can be raised", () => {
  it.each([
    [{}, "No desktop was detected"],
    [{ WAYLAND_DISPLAY: "wayland-0", DISPLAY: ":0" }, "no way to raise"],
    [{ SWAYSOCK: "/run/sway" }, "sway does not answer"],
    [{ DISPLAY: "elsewhere:10.0" }, "another machine"],
  ])("with %o it says where the session is, and why", async (env, cause) => {
    stage({ env });
    const remedy = expect.stringContaining(cause);
    expect(await focus(places[1], twoWindows)).toEqual({
      reached: "nothing",
      where: "Alacritty on /dev/pts/2",
      remedy,
    });
    expect([await lookedAt(places, twoWindows), await readTitle(places[1], twoWindows)]).toEqual([
      [false, false],
      null,
    ]);
    expect(await diagnose()).toMatchObject([{ detail: remedy }]);
  });

  it.each([
    ["sshd", "a remote login"],
    ["xfce4-panel", "a terminal"],
  ])("does not raise a window that only started the %s above the agent", async (name, where) => {
    const table = aTable([
      [20, 1, "foot"],
      [30, 20, name],
      [31, 30, "claude", "/dev/pts/3"],
    ]);
    const calls = niri([
      [8, 20, ""],
      [9, 30, ""],
    ]);
    expect(await focus(table.place(31), table)).toMatchObject({
      reached: "nothing",
      where: `${where} on /dev/pts/3`,
    });
    expect(raised(calls)).toEqual([]);
  });
});
