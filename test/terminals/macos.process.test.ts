import * as fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it, vi } from "vitest";
import { focus } from "../../src/terminals/focus.ts";
import { lookedAt } from "../../src/terminals/presence.ts";
import { readTitle } from "../../src/terminals/title.ts";
import { aTable, HOSTILE, stage } from "./staged.ts";

vi.mock("../../src/system/run.ts", async () => (await import("./staged-run.ts")).stagedRun);
vi.mock("../../src/terminals/ttys.ts", async (real) => ({
  ...(await real()),
  sinceKeyMs: () => 0,
}));

/** A Mac with Finder in front of `apps`, given as [pid, bundle]. The first has `panes`, given as [key, spot]. */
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

describe("macOS", () => {
  it.each([
    ["Terminal", "com.apple.Terminal", 10, "/dev/ttys002"],
    ["iTerm2", "com.googlecode.iterm2", 10, "/dev/ttys002"],
    ["iTermServer-3.5", "com.googlecode.iterm2", 9, "/dev/ttys002"],
    ["ghostty", "com.mitchellh.ghostty", 10, "/dev/ttys002"],
    ["ghostty", "com.mitchellh.ghostty", 10, HOSTILE],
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

  it("does not guess between two of Ghostty's panes in one folder", async () => {
    const table = twoTabs("ghostty");
    const { state } = mac(
      [[10, "com.mitchellh.ghostty"]],
      [
        ["A", "/home/dev/shop"],
        ["B", "/home/dev/shop"],
      ],
    );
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
