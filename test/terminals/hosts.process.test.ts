// Apps and hosts that cannot run here, on a made-up machine that answers as their documents say.
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { linksOf } from "../../src/agents/resume.ts";
import { missingStartLine } from "../../src/setup/platforms/compositors.ts";
import { focus } from "../../src/terminals/focus.ts";
import { lookedAt } from "../../src/terminals/presence.ts";
import { readTitle } from "../../src/terminals/title.ts";
import { tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";
import { aTable, HOSTILE, niri, raised, stage } from "./staged.ts";

vi.mock("../../src/system/run.ts", async () => (await import("./staged-run.ts")).stagedRun);
vi.mock("../../src/terminals/ttys.ts", async (real) => ({
  ...(await real()),
  sinceKeyMs: () => 0,
}));
vi.mock("../../src/sessions/row.ts", async (real) => ({
  ...(await real()),
  shownOf: (row) => row.conversations[0],
}));

const ID = "0a1b2c3d-1111-4222-8333-444455556666";

/** A Mac with Finder in front of the application whose pid is 10. Gives the links that it opens. */
function mac(bundle) {
  let front = 2;
  const entry = ([pid, id]) =>
    ` ${pid}) "App" ASN:0x0: ${pid === front ? "(in front)" : ""}\n  bundleID="${id}"\n  pid = ${pid} type="Foreground"\n`;
  const calls = stage({ platform: "darwin" }, (command) => {
    if (command === `open -b ${bundle}`) front = 10;
    const apps = [
      [2, "com.apple.finder"],
      [10, bundle],
    ];
    return command === "lsappinfo list" ? apps.map(entry).join("") : "";
  });
  return () =>
    calls.filter((call) => call[0] === "open" && call.length === 2).map(([, link]) => link);
}

function jump(table, agent, id, surroundings = {}) {
  const row = { agent, surroundings, conversations: [{ id }], process: { pid: 11 } };
  return focus({ ...table.place(11), ...linksOf(row, table) }, table);
}

describeWith({}, "desktop apps", () => {
  const codexApp = aTable([
    [10, 1, "ChatGPT"],
    [11, 10, "codex"],
  ]);
  const claudeApp = (env, tty = null) =>
    aTable([
      [10, 1, "Claude"],
      [11, 10, "claude", tty, env],
    ]);

  it("opens a thread in the Codex app, and claims only its window", async () => {
    const links = mac("com.openai.codex");
    expect(await jump(codexApp, "codex", ID)).toEqual({
      reached: "window",
      where: "the Codex app",
      remedy: null,
      alone: true,
    });
    expect(links()).toEqual([`codex://threads/${ID}`]);
  });

  it.each([
    ["an id that would change the link", codexApp, "codex", "../new?prompt=x", {}],
    ["a script's session", codexApp, "codex", ID, { headless: true }],
    ["another vendor's app", claudeApp({}), "codex", ID, {}],
    [
      "the app's own terminal",
      claudeApp({ CLAUDE_CODE_HOST_SESSION_ID: "local_1" }, "/dev/ttys001"),
      "claude",
      ID,
      {},
    ],
    [
      "an app's id of another form",
      claudeApp({ CLAUDE_CODE_HOST_SESSION_ID: "local_1&x" }),
      "claude",
      ID,
      {},
    ],
  ])("opens no link for %s", async (_, table, ...session) => {
    const links = mac(table === codexApp ? "com.openai.codex" : "com.anthropic.claudefordesktop");
    expect(await jump(table, ...session)).toMatchObject({
      reached: "window",
      remedy: expect.any(String),
    });
    expect(links()).toEqual([]);
  });

  it("takes the Claude app's id from its variable, else from a file that is not archived", async () => {
    const links = mac("com.anthropic.claudefordesktop");
    const folder = join(
      process.env.HOME,
      "Library/Application Support/Claude/claude-code-sessions/a/b",
    );
    fs.mkdirSync(folder, { recursive: true });
    for (const stored of [
      { sessionId: "local_1", cliSessionId: ID, isArchived: true },
      { sessionId: "local_2", cliSessionId: "other" },
      { sessionId: "local_3", cliSessionId: ID },
    ])
      fs.writeFileSync(join(folder, `${stored.sessionId}.json`), JSON.stringify(stored));
    await jump(claudeApp({ CLAUDE_CODE_HOST_SESSION_ID: "local_9" }), "claude", ID);
    await jump(claudeApp({}), "claude", ID);
    expect(links()).toEqual([9, 3].map((id) => `claude://code/continue?session=local_${id}`));
  });

  it.each([
    [ID, "pane", [`cmux://workspace/ws_1f/surface/${ID}`]],
    ["../x", "window", []],
  ])("given cmux's surface %s, gets to the %s", async (CMUX_SURFACE_ID, reached, opened) => {
    const links = mac("com.cmuxterm.app");
    const env = { TERM_PROGRAM: "ghostty", CMUX_WORKSPACE_ID: "ws_1f", CMUX_SURFACE_ID };
    const table = aTable([
      [10, 1, "cmux"],
      [11, 10, "sh", "/dev/ttys001", env],
      [12, 10, "sh", "/dev/ttys002"],
    ]);
    expect(await focus(table.place(11), table)).toMatchObject({
      reached,
      where: "cmux on /dev/ttys001",
    });
    expect(links()).toEqual(opened);
  });
});

describeWith({}, "herdr", () => {
  async function aHerdr(clients) {
    const HERDR_SOCKET_PATH = join(tempFolder(), "herdr.sock");
    const state = { focused: "w1:p1" };
    const server = createServer((socket) =>
      socket.once("data", (line) => {
        const { id, method, params } = JSON.parse(`${line}`);
        const { pane_id = state.focused } = params;
        if (method === "pane.focus") state.focused = pane_id;
        const pane = { pane_id, focused: pane_id === state.focused, terminal_title: HOSTILE };
        socket.write(`${JSON.stringify({ id, result: { type: "pane_info", pane } })}\n`);
      }),
    );
    await new Promise((resolve) => server.listen(HERDR_SOCKET_PATH, resolve));
    onTestFinished(() => void server.close());
    const table = aTable([
      [30, 1, "herdr"],
      [31, 30, "sh", "/dev/pts/3", { HERDR_SOCKET_PATH, HERDR_PANE_ID: "w1:p1" }],
      [32, 30, "sh", "/dev/pts/4", { HERDR_SOCKET_PATH, HERDR_PANE_ID: "w1:p2" }],
      [33, 31, "herdr", "/dev/pts/3"],
      [20, 1, "foot"],
      ...clients,
    ]);
    return { table, state, places: [table.place(31), table.place(32)] };
  }

  it("selects the pane, raises the client's window, and goes back", async () => {
    const { table, state, places } = await aHerdr([[21, 20, "herdr", "/dev/pts/2"]]);
    const calls = niri([
      [8, 20, ""],
      [9, 99, ""],
    ]);
    const undo = [];
    expect(await focus(places[1], table, undo)).toEqual({
      reached: "pane",
      where: "herdr, pane w1:p2, in foot on /dev/pts/2",
      remedy: null,
    });
    expect([raised(calls), await lookedAt(places, table)]).toEqual([["8"], [false, true]]);
    expect(await readTitle(places[1], table)).toBe(HOSTILE);
    expect([await undo[0].run(), state.focused]).toEqual([true, "w1:p1"]);
  });

  it("takes a command in a pane for no client, and tells how to attach", async () => {
    const { table, places } = await aHerdr([]);
    niri([[8, 20, ""]]);
    expect(await focus(places[1], table)).toMatchObject({ attach: ["herdr"] });
  });
});

describeWith({}, "other desktops", () => {
  it("names WezTerm's workspace that no window shows, and raises nothing", async () => {
    const table = aTable([
      [10, 1, "wezterm-gui"],
      [11, 10, "sh", "/dev/pts/1"],
      [12, 10, "sh", "/dev/pts/2"],
    ]);
    const calls = niri([[8, 10, ""]], (command) =>
      JSON.stringify([
        command.includes("list-clients")
          ? { focused_pane_id: 1, workspace: "default" }
          : { pane_id: 1, tty_name: "/dev/pts/2", workspace: "shop" },
      ]),
    );
    expect(await focus(table.place(12), table)).toMatchObject({
      reached: "nothing",
      remedy: expect.stringContaining("workspace shop"),
    });
    expect([raised(calls), await lookedAt([table.place(12)], table)]).toEqual([[], [false]]);
  });

  it("finds an X11 program's window on niri by its class", async () => {
    const table = aTable([
      [5, 1, "xwayland-satell"],
      [10, 1, "xterm"],
      [11, 10, "sh", "/dev/pts/1"],
    ]);
    let front = 1;
    stage({ env: { NIRI_SOCKET: "/run/niri" } }, (command) => {
      front = Number(command.match(/--id (\d+)/)?.[1] ?? front);
      const window = (app_id, id) => ({ id, pid: 5, app_id, is_focused: id === front });
      return JSON.stringify(["XTerm", "Gimp"].map(window));
    });
    expect([(await focus(table.place(11), table)).reached, front]).toEqual(["pane", 0]);
  });

  it("gives Hyprland's line to start Beckon, unless it is there or systemd runs the entry", async () => {
    const XDG_CONFIG_HOME = tempFolder();
    const settings = join(XDG_CONFIG_HOME, "hypr", "hyprland.conf");
    const line = "exec-once = /bin/sh '/a b/launcher' start";
    let target;
    stage({ env: { HYPRLAND_INSTANCE_SIGNATURE: "1", XDG_CONFIG_HOME } }, () => target);
    expect(await missingStartLine("/a b/launcher")).toContain('hl.on("hyprland.start"');
    await Bun.write(settings, "# mine\n");
    expect(await missingStartLine("/a b/launcher")).toContain(`${settings}: ${line}`);
    target = "active";
    expect(await missingStartLine("/a b/launcher")).toBeUndefined();
    target = undefined;
    await Bun.write(settings, line);
    expect(await missingStartLine("/a b/launcher")).toBeUndefined();
  });
});
