// The extension in the real editor, with a real Beckon. Each terminal runs a stand-in for an agent.
import * as fs from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, it, onTestFinished } from "vitest";
import { Beckon, eventually, tempFolder } from "../../support/beckon.ts";
import { DESKTOP_PROGRAMS, startDesktop } from "../../support/desktop.ts";
import { anEditor, EDITOR_PROGRAMS } from "../../support/editor.ts";
import { describeWith } from "../../support/needs.ts";

const SLOW_MS = 90_000;
const soon = (check) => eventually(check, SLOW_MS);
const CONVERSATION = "0a1b2c3d-1111-4222-8333-444455556666";
const KEYS = [
  { key: "f7", command: "beckon.next" },
  { key: "f8", command: "workbench.action.reloadWindow" },
];

/** Like Claude's own extension, it runs the agent with no terminal, and takes links. */
const PANEL_EXTENSION = {
  "package.json": JSON.stringify({
    publisher: "anthropic",
    name: "claude-code",
    version: "1.0.0",
    engines: { vscode: "^1.85.0" },
    main: "main.js",
    activationEvents: ["onStartupFinished"],
  }),
  "main.js": `const [vscode, fs] = [require("vscode"), require("fs")];
    exports.activate = () => {
      const cwd = vscode.workspace.workspaceFolders[0].uri.fsPath;
      const agent = require("child_process").spawn(process.env.HOME + "/claude", { cwd });
      vscode.window.registerUriHandler({
        handleUri: (uri) => fs.writeFileSync(cwd + "/link", uri.path + "?" + uri.query),
      });
      fs.writeFileSync(cwd + "/panel", String(agent.pid));
    };`,
};

async function aScene() {
  const home = tempFolder();
  const desktop = await startDesktop();
  onTestFinished(() => desktop.stop());
  const typed = join(home, "typed");
  fs.mkdirSync(typed);
  const job = { path: "/bin/sh", args: ["-c", `exec cat >${typed}/$$`], overrideName: true };
  const editor = anEditor(desktop, home, {
    "terminal.integrated.profiles.linux": { job },
    "terminal.integrated.defaultProfile.linux": "job",
    "terminal.integrated.commandsToSkipShell": KEYS.map(({ command }) => command),
    "extensions.confirmedUriHandlerExtensionIds": ["anthropic.claude-code"],
  });
  const PATH = `${editor.bin}:${process.env.PATH}`;
  const beckon = new Beckon({ ...desktop.env, HOME: home, PATH });
  beckon.write(".config/Code/User/keybindings.json", KEYS);
  const keys = (...names) => desktop.run("xdotool", "key", ...names);
  const doctor = async () => (await beckon.run("doctor")).stdout;
  const connected = (count) =>
    soon(async () => {
      const { health } = await (await beckon.request("/v1/health")).json();
      expect(health.find(({ part }) => part === "editors")?.detail).toMatch(`${count} window`);
    });
  const rowOf = async (pid) => (await beckon.rows()).find((row) => row.pid === pid);
  return {
    home,
    desktop,
    beckon,
    editor,
    keys,
    doctor,
    connected,
    rowOf,
    report: (pid, state) =>
      beckon.post("/hooks/custom", {
        session: `${pid}`,
        pid,
        // The keys that the test presses would end a block.
        ...(state === "asking" ? { state: "done", reason: "question" } : { state }),
        cwd: fs.realpathSync(`/proc/${pid}/cwd`),
      }),
    front: () => desktop.run("xdotool", "getactivewindow"),
    jump: async (pid) => (await beckon.post(`/v1/sessions/${(await rowOf(pid)).id}/focus`)).json(),
    async open(name, windows) {
      fs.mkdirSync(join(home, name));
      const id = await editor.open(join(home, name));
      await connected(windows);
      await desktop.run("xdotool", "windowactivate", "--sync", id);
      return id;
    },
    async newTerminal() {
      const before = fs.readdirSync(typed);
      await keys("ctrl+shift+grave");
      return soon(() =>
        Number(
          fs
            .readdirSync(typed)
            .find((pid) => !before.includes(pid))
            .trim(),
        ),
      );
    },
    /** The editor moves the keyboard a moment after it is asked to, so this types until it has. */
    async keysGoTo(pid) {
      const word = `word${this.proofs++}.`;
      await soon(async () => {
        await desktop.run("xdotool", "type", `${word}\n`);
        await eventually(
          () => expect(fs.readFileSync(join(typed, `${pid}`), "utf8")).toContain(word),
          2000,
        );
      });
    },
    proofs: 0,
    /** Of the agents that ask, only those whose terminal lacks the keyboard count. */
    counts: (pids) =>
      soon(async () => {
        await desktop.run("xdotool", "mousemove", "1", "1", "mousemove", "3", "3");
        const counting = (await beckon.rows()).filter((row) => row.needsAttention);
        expect(counting.map((row) => row.pid).sort()).toEqual(pids.toSorted());
      }),
    async shot(name) {
      const folder = process.env.BECKON_TEST_SHOTS;
      if (folder) await desktop.run("import", "-window", "root", join(folder, `${name}.png`));
    },
  };
}

describeWith({ ...DESKTOP_PROGRAMS, ...EDITOR_PROGRAMS, curl: "curl" }, "VS Code", () => {
  it("reaches each terminal and panel, and knows where the keyboard is", {
    timeout: 600_000,
  }, async () => {
    const scene = await aScene();
    const { beckon, home, desktop } = scene;
    expect(await scene.doctor()).toContain("– VS Code: lacks Beckon's extension");
    expect((await beckon.run("install", "claude", "--yes", "--no-login")).stdout).toContain(
      "VS Code extension",
    );
    expect(await scene.doctor()).toContain("✓ VS Code: has Beckon's extension");
    const files = Object.entries(PANEL_EXTENSION).map(([name, text]) => [
      `extension/${name}`,
      Buffer.from(text),
    ]);
    const vsix = beckon.write("panel.vsix", zipSync(Object.fromEntries(files)));
    await Bun.spawn([join(scene.editor.bin, "code"), "--install-extension", vsix], {
      env: beckon.env,
    }).exited;
    fs.copyFileSync(Bun.which("cat"), join(home, "claude"));
    await beckon.start();

    const shop = await scene.open("shop", 1);
    const [first, second] = [await scene.newTerminal(), await scene.newTerminal()];
    await scene.keysGoTo(second);
    const blog = await scene.open("blog", 2);
    const third = await scene.newTerminal();
    await scene.keysGoTo(third);
    for (const pid of [first, second, third]) await scene.report(pid, "asking");
    await scene.counts([first, second]);
    await soon(async () =>
      expect([(await scene.rowOf(first)).where, (await scene.rowOf(second)).where]).toEqual([
        "job 1",
        "job 2",
      ]),
    );

    // A hidden terminal, in a window behind, and back. A busy editor may answer too late for a
    // jump, which would leave one more way back, so the whole walk is tried again.
    await soon(async () => {
      for (const pid of [third, first, second])
        expect(await scene.jump(pid)).toMatchObject({ reached: "pane", remedy: null });
    });
    expect(await scene.front()).toBe(shop);
    await scene.keysGoTo(second);
    await scene.shot("vscode");
    await beckon.post("/v1/back");
    await scene.keysGoTo(first);
    await beckon.post("/v1/back");
    await scene.keysGoTo(third);

    // With its panel closed, the last used terminal is not looked at.
    await scene.keys("ctrl+grave");
    for (const state of ["working", "asking"])
      for (const pid of [first, second, third]) await scene.report(pid, state);
    await scene.counts([first, second, third]);
    await soon(async () => expect(await scene.jump(third)).toMatchObject({ reached: "pane" }));
    await scene.keysGoTo(third);

    // The extension finds a Beckon that has started again, and its command goes to the next agent.
    await beckon.stop("SIGKILL");
    await beckon.start();
    await scene.connected(2);
    await scene.report(second, "working");
    await scene.keys("F7");
    await soon(async () => expect(await scene.front()).toBe(shop));
    await scene.keysGoTo(first);

    // A conversation in a panel opens by its link, in its own window.
    const panel = Number(fs.readFileSync(join(home, "blog/panel"), "utf8"));
    const prompt = {
      session_id: CONVERSATION,
      hook_event_name: "UserPromptSubmit",
      cwd: join(home, "blog"),
    };
    await beckon.post("/hooks/claude", prompt, { "x-beckon-pid": `${panel}` });
    await soon(async () =>
      expect(await scene.jump(panel)).toMatchObject({ reached: "window", remedy: null }),
    );
    expect(await scene.front()).toBe(blog);
    await soon(() =>
      expect(fs.readFileSync(join(home, "blog/link"), "utf8")).toBe(
        `/open?session=${CONVERSATION}`,
      ),
    );
    expect(fs.existsSync(join(home, "shop/link"))).toBe(false);

    // A reload keeps the shells, and starts the extension again.
    const before = fs.readFileSync(join(home, "blog/panel"), "utf8");
    await scene.keys("F8");
    await soon(() => expect(fs.readFileSync(join(home, "blog/panel"), "utf8")).not.toBe(before));
    await desktop.run("xdotool", "windowactivate", "--sync", shop);
    await soon(async () => expect(await scene.jump(third)).toMatchObject({ reached: "pane" }));
    await scene.keysGoTo(third);

    await beckon.run("uninstall", "--yes");
    expect(await scene.doctor()).toContain("– VS Code: lacks Beckon's extension");
  });
});
