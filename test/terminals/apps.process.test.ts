import * as fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it, vi } from "vitest";
import { focus } from "../../src/terminals/focus.ts";
import { lookedAt } from "../../src/terminals/presence.ts";
import { readTitle } from "../../src/terminals/title.ts";
import { tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";
import { aTable, HOSTILE, niri, raised } from "./staged.ts";

vi.mock("../../src/system/run.ts", async () => (await import("./staged-run.ts")).stagedRun);
vi.mock("../../src/terminals/ttys.ts", async (real) => ({
  ...(await real()),
  sinceKeyMs: () => 0,
}));

describeWith({}, "terminals and editors", () => {
  it("reaches a WezTerm pane by its device, through that WezTerm's socket", async () => {
    const env = { WEZTERM_UNIX_SOCKET: "/run/wez", WEZTERM_PANE: "0" };
    const table = aTable([
      [10, 1, "wezterm-gui"],
      [11, 10, "sh", "/dev/pts/1", env],
      [12, 10, "sh", "/dev/pts/2", env],
    ]);
    let focused = 0;
    const pane = (id) => ({
      pane_id: id,
      tty_name: `/dev/pts/${id + 1}`,
      title: HOSTILE,
      window_title: `w${id}`,
    });
    const calls = niri(
      [
        [8, 10, "w1"],
        [7, 10, "w0"],
      ],
      (command, options) => {
        if (options.env.WEZTERM_UNIX_SOCKET !== "/run/wez") return undefined;
        if (command === "wezterm cli --no-auto-start activate-pane --pane-id 1") focused = 1;
        if (command === "wezterm cli --no-auto-start list --format json")
          return JSON.stringify([pane(0), pane(1)]);
        return command.endsWith("list-clients --format json")
          ? JSON.stringify([{ focused_pane_id: focused }])
          : "";
      },
    );
    expect([(await focus(table.place(12), table)).reached, raised(calls)]).toEqual(["pane", ["8"]]);
    expect(await lookedAt([table.place(11), table.place(12)], table)).toEqual([false, true]);
    expect(await readTitle(table.place(12), table)).toBe(HOSTILE);
  });

  it.each([
    ["warp://session/0a1b-2c", "pane"],
    ["warp://action/new_tab?path=/", "window"],
    ["file:///bin/sh", "window"],
  ])("given Warp's address %s, gets to the %s", async (WARP_FOCUS_URL, reached) => {
    const table = aTable([
      [10, 1, "warp"],
      [11, 10, "sh", "/dev/pts/1", { WARP_FOCUS_URL }],
      [12, 10, "sh", "/dev/pts/2"],
    ]);
    const calls = niri([[7, 10, ""]], () => "");
    expect((await focus(table.place(11), table)).reached).toBe(reached);
    expect(calls.filter(([program]) => program !== "niri")).toEqual(
      reached === "pane" ? [["xdg-open", WARP_FOCUS_URL]] : [],
    );
  });

  it("asks a newer zellij for the pane by its id, with the session's name as one word", async () => {
    const env = { ZELLIJ_SESSION_NAME: HOSTILE, ZELLIJ_PANE_ID: "4" };
    const table = aTable([
      [20, 1, "foot"],
      [21, 20, "zellij", "/dev/pts/2"],
      [30, 1, "zellij"],
      [31, 30, "sh", "/dev/pts/3", env],
    ]);
    let focused = "terminal_0";
    const calls = niri([[8, 20, ""]], (command) => {
      if (command.endsWith("action focus-pane-id terminal_4")) focused = "terminal_4";
      if (command.endsWith("list-panes --json"))
        return '[{"id":4,"is_plugin":true,"title":"bar"},{"id":4,"is_plugin":false,"title":"own"}]';
      return `CLIENT_ID ZELLIJ_PANE_ID RUNNING_COMMAND\n1  ${focused}  vim\n`;
    });
    const { reached, where } = await focus(table.place(31), table);
    expect([reached, where.includes("\x1b"), await readTitle(table.place(31), table)]).toEqual([
      "pane",
      false,
      "own",
    ]);
    expect(calls).toContainEqual([
      "zellij",
      `--session=${HOSTILE}`,
      "action",
      "focus-pane-id",
      "terminal_4",
    ]);
    expect(calls.flat()).not.toContain("focus-next-pane");
  });

  it.each([
    ["code", "VS Code", "Code"],
    ["cursor", "Cursor", "Cursor"],
    ["java", "a JetBrains IDE", "none"],
  ])(
    "raises the project's window of %s, not the tmux pane that it was started from",
    async (program, name, settings) => {
      const project = join(tempFolder(), "shop $(id)");
      const storage = join(process.env.HOME, ".config", settings, "User", "globalStorage");
      for (const folder of [storage, join(project, ".idea")])
        fs.mkdirSync(folder, { recursive: true });
      fs.writeFileSync(
        join(storage, "storage.json"),
        JSON.stringify({ backupWorkspaces: { folders: [{ folderUri: pathToFileURL(project) }] } }),
      );
      const env = { TMUX: "/tmp/t,5,0", TMUX_PANE: "%1", TERMINAL_EMULATOR: "JetBrains-JediTerm" };
      const table = aTable([
        [5, 1, "tmux: server"],
        [6, 5, "sh", "/dev/pts/0"],
        [10, 6, program, "/dev/pts/0"],
        [11, 10, "claude", "/dev/pts/1", env],
      ]);
      const calls = niri([
        [7, 10, "a.ts - shop $(id) - Editor"],
        [8, 10, "src - blog - Editor"],
      ]);
      const place = table.place(11, join(project, "src"));
      expect(await focus(place, table)).toEqual({
        reached: "window",
        // Java is taken for any program that embeds a terminal, and that may hide it.
        alone: program === "java" ? undefined : true,
        where: `${name} on /dev/pts/1`,
        remedy: expect.stringContaining("Pick it"),
      });
      expect([
        raised(calls),
        calls.flat().includes("tmux"),
        await lookedAt([place], table),
      ]).toEqual([["7"], false, [false]]);
    },
  );

  it("is in doubt about an agent in the terminal of an editor that runs in the front window", async () => {
    const table = aTable([
      [20, 1, "foot"],
      [21, 20, "nvim", "/dev/pts/2"],
      [22, 21, "claude", "/dev/pts/3"],
    ]);
    niri([[8, 20, ""]]);
    expect(await lookedAt([table.place(21), table.place(22)], table)).toEqual([true, false]);
  });

  it.each(["script", "zsh (qterm)", "bash (kiro-cli-"])("looks through %s", async (wrapper) => {
    const table = aTable([
      [20, 1, "foot"],
      [21, 20, wrapper, "/dev/pts/2"],
      [22, 21, "claude", "/dev/pts/3"],
    ]);
    niri([[8, 20, ""]]);
    expect(await lookedAt([table.place(22)], table)).toEqual([true]);
  });
});
