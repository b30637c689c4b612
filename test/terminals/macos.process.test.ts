import * as fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { endFrontReports, noteFrontChange } from "../../src/platform/macos/front-app.ts";
import { run } from "../../src/system/run.ts";
import {
  forgetAnswers,
  permissionHealth,
  unaskedTerminals,
} from "../../src/terminals/apps/automation.ts";
import { terminalApp } from "../../src/terminals/apps/terminal-app.ts";
import { focus } from "../../src/terminals/focus.ts";
import { lookedAt } from "../../src/terminals/presence.ts";
import { readTitle } from "../../src/terminals/title.ts";
import { writeTo } from "../../src/terminals/write-to.ts";
import { describeWith } from "../support/needs.ts";
import { aTable, HOSTILE, stage } from "./staged.ts";
import { programs, stagedRun } from "./staged-run.ts";

vi.mock("../../src/system/run.ts", async () => {
  const { stagedRun } = await import("./staged-run.ts");
  return { ...stagedRun, run: vi.fn(stagedRun.run) };
});
vi.mock("../../src/terminals/ttys.ts", async (real) => ({
  ...(await real()),
  sinceKeyMs: () => 0,
}));
vi.mock("../../src/terminals/write-to.ts", () => ({ writeTo: vi.fn() }));
vi.mock("../../src/platform/macos/idle.ts", () => ({ idleMs: () => idle.ms }));
const idle = vi.hoisted(() => ({ ms: 0 }));

beforeEach(() => {
  idle.ms = 0;
  writeTo.mockReset();
  forgetAnswers();
  run.mockImplementation(stagedRun.run);
  fs.rmSync(join(process.env.HOME, "Library"), { recursive: true, force: true });
});

/**
 * A Mac with Finder in front of `apps`, given as [pid, bundle]. The first has `panes`, given as
 * [key, spot].
 */
function mac(apps, panes) {
  const state = { front: 2, pane: panes?.[0][0] };
  const entry = ([pid, bundle, type = "Foreground"], index) =>
    ` ${index + 1}) "An (in front) app" ASN:0x0-0x${pid}: ${pid === state.front ? "(in front) " : ""}\n    bundleID="${bundle}"\n    pid = ${pid} type="${type}" flavor=3\n\n`;
  const calls = stage({ platform: "darwin" }, (command) => {
    if (command === "lsappinfo list")
      return [[3, "com.apple.loginwindow", "UIElement"], [2, "com.apple.finder"], ...apps]
        .map(entry)
        .join("");
    if (command.startsWith("open -b"))
      state.front = apps.find(([, bundle]) => bundle === command.split(" ")[2])[0];
    else if (command.startsWith("osascript -l JavaScript"))
      state.front = Number(command.split(" ").at(-1));
    else if (!panes || !command.includes(`tell application id "${apps[0][1]}"`)) return undefined;
    else if (command.includes("count windows")) return "true\n";
    else if (!command.includes("on run argv"))
      return `${panes.map(([key, spot]) => [key, spot, key === state.pane, `${HOSTILE}\x1e`].join("\x1f")).join("")}\n`;
    else state.pane = command.split(" -- ")[1];
    return "true\n";
  });
  return { calls, state };
}

const twoTabs = (name) =>
  aTable([
    [10, 1, name],
    [11, 10, "login", "/dev/ttys001"],
    [12, 11, "claude", "/dev/ttys001"],
    [13, 10, "login", "/dev/ttys002"],
    [14, 13, "claude", "/dev/ttys002"],
  ]);

describeWith({}, "macOS", () => {
  it.each([
    ["Terminal", "com.apple.Terminal", 10, "/dev/ttys002"],
    ["iTerm2", "com.googlecode.iterm2", 10, "/dev/ttys002"],
    ["iTermServer-3.5", "com.googlecode.iterm2", 9, "/dev/ttys002"],
    ["ghostty", "com.mitchellh.ghostty", 10, "/dev/ttys002"],
  ])(
    "selects a pane below %s, with nothing foreign in the script",
    async (name, bundle, pid, spot) => {
      const table = twoTabs(name);
      const places = [table.place(12), table.place(14, HOSTILE)];
      const { calls, state } = mac(
        [[pid, bundle]],
        [
          ["A", "/dev/ttys001"],
          ['-B" & quit', spot],
        ],
      );
      expect(await lookedAt(places, table)).toEqual([false, false]);
      expect(calls).toEqual([["lsappinfo", "list"]]);
      expect(await focus(places[1], table)).toMatchObject({ reached: "pane", remedy: null });
      expect(state).toEqual({ front: pid, pane: '-B" & quit' });
      expect(calls).toContainEqual([
        "osascript",
        "-e",
        expect.stringContaining("on run argv"),
        "--",
        '-B" & quit',
      ]);
      for (const [, , script] of calls.filter(([program]) => program === "osascript"))
        expect(script).not.toMatch(/quit|\$\(id\)|ttys/);
      expect([await lookedAt(places, table), await readTitle(places[1], table)]).toEqual([
        [false, true],
        HOSTILE,
      ]);
      state.front = 3;
      expect(await lookedAt(places, table)).toEqual([false, false]);
    },
  );

  it("gets only to the application while it may not control it, and says where to allow that", async () => {
    const table = twoTabs("Terminal");
    const { calls } = mac([[10, "com.apple.Terminal"]]);
    expect(await focus(table.place(14), table)).toMatchObject({
      reached: "window",
      remedy: expect.stringContaining("Automation"),
    });
    expect(calls).toContainEqual(["open", "-b", "com.apple.Terminal"]);
    expect(await lookedAt([table.place(14)], table)).toEqual([false]);
  });

  it.each([
    ["both in the agent's folder", "/home/dev/shop"],
    ["the agent's own elsewhere", "/home/dev/a b"],
  ])("marks its device to tell two panes of Ghostty 1.3 apart, %s", async (_, folder) => {
    const table = twoTabs("ghostty");
    table.get(13).start = folder;
    const panes = [
      ["A", "/home/dev/shop"],
      ["B", folder],
    ];
    const { state } = mac([[10, "com.mitchellh.ghostty"]], panes);
    const folders = [];
    writeTo.mockImplementation((tty, text) => {
      const path = fileURLToPath(text.slice("\x1b]7;".length, -1));
      panes[tty === "/dev/ttys002" ? 1 : 0][1] = path;
      return folders.push(path) > 0;
    });
    expect([(await focus(table.place(14), table)).reached, state.pane]).toEqual(["pane", "B"]);
    expect(await lookedAt([table.place(14)], table)).toEqual([true]);
    expect(folders).toEqual([expect.stringMatching(/^\/beckon-/), folder]);
  });

  it("never takes a pane of Ghostty for the agent's by its folder", async () => {
    const table = twoTabs("ghostty");
    const panes = [
      ["A", "/home/dev"],
      ["B", "/home/dev/shop"],
    ];
    const { state } = mac([[10, "com.mitchellh.ghostty"]], panes);
    expect([(await focus(table.place(14), table)).reached, state.pane]).toEqual(["window", "A"]);
  });

  it("raises one of an application's several processes by its pid", async () => {
    const table = aTable([
      [10, 1, "alacritty"],
      [20, 1, "alacritty"],
      [21, 20, "claude", "/dev/ttys001"],
    ]);
    const { state } = mac([
      [10, "org.alacritty"],
      [20, "org.alacritty"],
    ]);
    expect([(await focus(table.place(21), table)).reached, state.front]).toEqual(["pane", 20]);
  });

  it("asks VS Code only for a folder that it has open", async () => {
    const table = aTable([
      [10, 1, "Electron"],
      [11, 10, "Code Helper"],
      [12, 11, "claude", "/dev/ttys001"],
    ]);
    const storage = join(process.env.HOME, "Library/Application Support/Code/User/globalStorage");
    const folders = ["/p", `/p/${HOSTILE}`].map((folder) => ({ folderUri: pathToFileURL(folder) }));
    fs.mkdirSync(storage, { recursive: true });
    fs.writeFileSync(
      join(storage, "storage.json"),
      JSON.stringify({ backupWorkspaces: { folders } }),
    );
    const { calls } = mac([[10, "com.microsoft.VSCode"]]);
    for (const cwd of [`/p/${HOSTILE}/src`, "/pp"])
      expect((await focus(table.place(12, cwd), table)).reached).toBe("window");
    expect(calls.filter(([program]) => program === "open")).toEqual([
      ["open", "-b", "com.microsoft.VSCode", `/p/${HOSTILE}`],
      ["open", "-b", "com.microsoft.VSCode"],
    ]);
  });
});

describeWith({}, "the Automation permission", () => {
  const PANES = [
    ["A", "/dev/ttys001"],
    ["B", "/dev/ttys002"],
  ];
  const REFUSAL = { ok: false, code: 1, stdout: "", stderr: "Not authorized (-1743)" };
  const table = twoTabs("Terminal");
  const place = table.place(14);
  const scripts = (calls) => calls.filter(([program]) => program === "osascript");
  const answerScripts = (answer) =>
    run.mockImplementation((command, options) =>
      command[0] === "osascript" ? answer(command, options) : stagedRun.run(command, options),
    );

  it("is not asked for by presence or a title", async () => {
    const { calls, state } = mac([[10, "com.apple.Terminal"]], PANES);
    state.front = 10;
    expect([await lookedAt([place], table), await readTitle(place, table)]).toEqual([
      [false],
      null,
    ]);
    expect(scripts(calls)).toEqual([]);
  });

  it("leaves minutes to answer, with one dialog, and raises the application meanwhile", async () => {
    const { state } = mac([[10, "com.apple.Terminal"]], PANES);
    const user = Promise.withResolvers();
    const dialog = vi.fn(() => user.promise);
    answerScripts(dialog);
    const results = await Promise.all([focus(place, table), focus(place, table)]);
    expect([...results.map(({ reached }) => reached), state.front]).toEqual([
      "window",
      "window",
      10,
    ]);
    expect(dialog.mock.calls).toEqual([[expect.anything(), { timeoutMs: 300_000 }]]);
    run.mockImplementation(stagedRun.run);
    user.resolve({ ok: true, code: 0, stdout: "true\n", stderr: "" });
    await vi.waitFor(async () => expect(await lookedAt([table.place(12)], table)).toEqual([true]));
  });

  it("stops scripting once it is taken back, shows in doctor, and returns at a focus", async () => {
    const { calls } = mac([[10, "com.apple.Terminal"]], PANES);
    await focus(place, table);
    answerScripts(async () => REFUSAL);
    await lookedAt([place], table);
    expect(permissionHealth()).toMatchObject([{ ok: false, detail: "com.apple.Terminal refused" }]);
    run.mockImplementation(stagedRun.run);
    calls.length = 0;
    expect([await lookedAt([place], table), scripts(calls)]).toEqual([[false], []]);
    expect((await focus(place, table)).reached).toBe("pane");
    expect(permissionHealth()).toMatchObject([{ ok: true }]);
  });

  it("is missed aloud until it is asked for, and then needs no jump", async () => {
    mac([[10, "com.apple.Terminal"]], PANES).state.front = 10;
    await lookedAt([place], table);
    expect(permissionHealth()).toMatchObject([{ ok: false }]);
    expect(unaskedTerminals()).toContain("Terminal");
    await terminalApp.askPermission();
    expect(unaskedTerminals()).not.toContain("Terminal");
    expect(await lookedAt([table.place(12)], table)).toEqual([true]);
  });

  it("outlasts a slow script, and nothing is polled until the terminal answers", async () => {
    mac([[10, "com.apple.Terminal"]], PANES);
    await focus(place, table);
    const terminal = Promise.withResolvers();
    const slow = vi.fn(async ([, , script]) =>
      script.includes("count windows") ? terminal.promise : { ...REFUSAL, code: null, stderr: "" },
    );
    answerScripts(slow);
    for (let look = 0; look < 3; look++) await lookedAt([place], table);
    expect(slow).toHaveBeenCalledTimes(2);
    run.mockImplementation(stagedRun.run);
    terminal.resolve({ ok: true, code: 0, stdout: "true\n", stderr: "" });
    await vi.waitFor(async () => expect(await lookedAt([place], table)).toEqual([true]));
  });

  it("is not blamed for a script's own error", async () => {
    mac([[10, "com.apple.Terminal"]], PANES);
    answerScripts(async (command) =>
      command.includes("--") ? { ...REFUSAL, stderr: "Can't get (-1728)" } : stagedRun.run(command),
    );
    const { remedy } = await focus(place, table);
    expect(remedy).toContain("-1728");
    expect(remedy).not.toContain("Automation");
  });

  it("is not used, nor any list made again, until an application or input brings a change", async () => {
    const { calls, state } = mac([[10, "com.apple.Terminal"]], PANES);
    const own = twoTabs("Terminal");
    await focus(place, own);
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => void vi.useRealTimers());
    onTestFinished(endFrontReports);
    const listings = vi.spyOn(own, "all");
    async function lookAfter(ms, idleMs) {
      vi.advanceTimersByTime(ms);
      idle.ms = idleMs;
      calls.length = 0;
      listings.mockClear();
      const [isLookedAt] = await lookedAt([place], own, 15_000);
      return [isLookedAt, ...calls.map(([program]) => program)];
    }
    vi.advanceTimersByTime(3_600_000);
    noteFrontChange();
    expect(await lookAfter(2000, 2000)).toEqual([true, "lsappinfo", "osascript"]);
    expect(await lookAfter(1000, 3000)).toEqual([true]);
    expect(listings).not.toHaveBeenCalled();
    state.pane = "A";
    expect(await lookAfter(1000, 500)).toEqual([false, "osascript"]);
    state.front = 2;
    noteFrontChange();
    expect(await lookAfter(1000, 1500)).toEqual([false, "lsappinfo"]);
  });

  it("does not pass from a terminal to Beckon.app", async () => {
    mac([[10, "com.apple.Terminal"]], PANES);
    await focus(place, table);
    expect(await lookedAt([place], table)).toEqual([true]);
    vi.stubEnv("BECKON_APP", "1");
    expect(await lookedAt([place], table)).toEqual([false]);
  });
});

describeWith({}, "the desktop of macOS", () => {
  const alone = aTable([
    [10, 1, "alacritty"],
    [11, 10, "claude", "/dev/ttys001"],
  ]);

  it("takes nobody to be looking after a minute with no input", async () => {
    mac([[10, "org.alacritty"]]).state.front = 10;
    expect(await lookedAt([alone.place(11)], alone)).toEqual([true]);
    idle.ms = 60_000;
    expect(await lookedAt([alone.place(11)], alone)).toEqual([false]);
  });

  it("does not take an application that has quit for a second one", async () => {
    const { calls } = mac([[10, "org.alacritty"]]);
    const { answer } = programs;
    const quit = ` 9) "A" ASN:0x0-0x9: (exited-with-subordinates)
    bundleID="org.alacritty"
    pid = 9 type="Foreground"\n`;
    programs.answer = (command) => answer(command) + (command === "lsappinfo list" ? quit : "");
    await focus(alone.place(11), alone);
    expect(calls).toContainEqual(["open", "-b", "org.alacritty"]);
  });

  it.each([
    [0, "pane"],
    [1, "window"],
  ])("with WezTerm's pane in window %i, claims only the %s", async (windowId, reached) => {
    const table = twoTabs("wezterm-gui");
    mac([[10, "com.github.wez.wezterm"]]);
    const { answer } = programs;
    const panes = [
      { pane_id: 0, window_id: 0, tty_name: "/dev/ttys001" },
      { pane_id: 1, window_id: windowId, tty_name: "/dev/ttys002" },
    ];
    programs.answer = (command) => {
      if (!command.startsWith("wezterm")) return answer(command);
      return JSON.stringify(command.includes("clients") ? [{ focused_pane_id: 1 }] : panes);
    };
    expect((await focus(table.place(14), table)).reached).toBe(reached);
  });

  it("selects a window of Apple's screen, which answers no query", async () => {
    const table = aTable([
      [10, 1, "alacritty"],
      [11, 10, "screen", "/dev/ttys001"],
      [4_000_012, 11, "screen"],
      [13, 4_000_012, "claude", "/dev/ttys002", { STY: "4000012.work", WINDOW: "2" }],
    ]);
    const { calls } = mac([[10, "org.alacritty"]]);
    const { answer } = programs;
    programs.answer = (command) => {
      if (!command.startsWith("screen")) return answer(command);
      return command.includes("-Q") ? "Use: screen [-opts]\nError: Unknown option -Q" : "";
    };
    expect((await focus(table.place(13), table)).reached).toBe("pane");
    expect(calls).toContainEqual(["screen", "-S", "4000012", "-X", "select", "2"]);
  });
});
