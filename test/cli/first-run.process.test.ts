import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { describeOnPosix, execute, newcomer, tree } from "../setup/support.ts";
import { Beckon, eventually } from "../support/beckon.ts";

/** Runs a command in a real tmux pane, which stays open afterwards. */
async function atTerminal(beckon, ...args) {
  const tmux = (...words) =>
    execute(["tmux", "-S", join(beckon.home, ".cache-tmux"), "-f", "/dev/null", ...words], {
      env: beckon.env,
    });
  onTestFinished(async () => {
    await tmux("kill-server");
    await beckon.run("stop");
  });
  const script = '"$@"; echo "exit $?"; exec cat';
  const command = ["sh", "-c", script, "sh", ...beckon.command, ...args];
  await tmux("new-session", "-d", "-x", "100", "-y", "30", ...command);
  const screen = async () => (await tmux("capture-pane", "-p", "-J", "-S", "-")).stdout;
  return {
    screen,
    sees: (pattern) => eventually(async () => expect(await screen()).toMatch(pattern)),
    press: (...keys) => tmux("send-keys", ...keys),
    close: () => tmux("kill-server"),
  };
}

describeOnPosix({ tmux: "tmux" }, "at a terminal", () => {
  it("install is a checklist with the change one key away, and leaves Beckon running", async () => {
    const beckon = newcomer();
    const pane = await atTerminal(beckon, "install", "pi", "codex");
    await pane.sees(/\[x\] pi .*\n.*\[x\] Codex +~\/.codex\/hooks.json\n.*\[x\] Start at login/);
    expect(await pane.screen()).toMatch(/^Looking at your agents/);
    expect(await pane.screen()).not.toContain("codex Stop");
    await pane.press("Space");
    await pane.sees(/\[ \] pi/);
    await pane.press("d");
    await pane.sees(/codex Stop[\s\S]*\[ \] pi[\s\S]*Enter: go ahead/);
    await pane.press("Enter");
    await pane.sees("own title");
    await pane.press("Enter");
    await pane.sees("Start Beckon now?");
    await pane.press("Enter");
    await pane.sees(/Left for you to do:\n- Codex runs hooks only once you trust[\s\S]*exit 0/);
    expect(Object.keys(tree(beckon.home))).toContain(".codex/hooks.json");
    expect(fs.existsSync(join(beckon.home, ".pi"))).toBe(false);
    await pane.close();
    expect(await beckon.rows()).toEqual([]);
  });

  it("install asks once about titles, and --yes does not turn them on", async () => {
    const beckon = newcomer();
    const config = join(beckon.env.BECKON_HOME, "config.json");
    const install = ["install", "codex", "--no-login"];
    await beckon.run(...install, "--yes");
    expect(fs.existsSync(config)).toBe(false);
    const first = await atTerminal(beckon, ...install);
    await first.sees("own title");
    await first.press("y");
    await first.sees("Start Beckon now?");
    await first.press("n");
    await first.sees("exit 0");
    expect(JSON.parse(fs.readFileSync(config, "utf8"))).toMatchObject({ showTitles: true });
    await first.close();
    await eventually(async () => expect(await first.screen()).toBe(""));
    const second = await atTerminal(beckon, ...install);
    await second.sees(/^(?![\s\S]*own title)[\s\S]*Start Beckon now/);
  });

  it("install offers a key on a desktop, with sway's line, and --yes takes none", async () => {
    const beckon = newcomer();
    beckon.env.SWAYSOCK = join(beckon.home, "no-sway");
    const config = join(beckon.env.BECKON_HOME, "config.json");
    const install = ["install", "codex", "--no-login"];
    await beckon.run(...install, "--yes");
    expect(fs.existsSync(config)).toBe(false);
    beckon.configure({ showTitles: false });
    const pane = await atTerminal(beckon, ...install);
    await pane.sees("Use Ctrl+Alt+B to go to the next agent");
    await pane.press("y");
    await pane.sees("Start Beckon now?");
    await pane.press("n");
    await pane.sees("- Add to sway's config: bindsym Ctrl+Mod1+b exec beckon next");
    expect(JSON.parse(fs.readFileSync(config, "utf8"))).toMatchObject({ shortcut: "Ctrl+Alt+B" });
  });

  it.each(["Escape", "n", "C-c"])("%s cancels install, which then writes nothing", async (key) => {
    const beckon = newcomer();
    const pane = await atTerminal(beckon, "install", "codex");
    await pane.sees("Enter: go ahead");
    await pane.press(key);
    await pane.sees("Nothing was changed.\nexit 0");
    expect([tree(beckon.home), fs.existsSync(beckon.env.BECKON_HOME)]).toEqual([{}, false]);
  });

  it("uninstall offers to stop Beckon, and says what remains", async () => {
    const beckon = await newcomer().start();
    await beckon.run("install", "codex", "--yes");
    const pane = await atTerminal(beckon, "uninstall");
    await pane.sees("Enter: go ahead");
    await pane.press("Enter");
    await pane.sees("Stop Beckon now?");
    await pane.press("Enter");
    await pane.sees(/What remains:\n- Its history and settings, in ~\/.beckon.\n- The pro/);
    expect([await beckon.process.exited, tree(beckon.home)]).toEqual([0, {}]);
  });
});

describeOnPosix({}, "with --yes", () => {
  it("install prints a line for each change and what is left, and starts nothing", async () => {
    const beckon = newcomer();
    const { stdout } = await beckon.run("install", "CODEX", "Gemini", "--yes");
    const [changes, left] = stdout.split("\n\n");
    const labels = changes.split("\n").map((line) => line.split(":")[0]);
    expect(labels).toEqual(expect.arrayContaining(["Codex", "Gemini CLI", "Start at login"]));
    expect(changes).not.toContain("Stop");
    expect(left).toMatch(/Trust all[\s\S]*start --detach/);
    expect(fs.existsSync(join(beckon.env.BECKON_HOME, "endpoint.json"))).toBe(false);
    expect((await beckon.run("install", "codex", "--yes")).stdout).toContain("Trust all");
  });

  it("uninstall leaves Beckon running, and says so", async () => {
    const beckon = await newcomer().start();
    expect((await beckon.run("uninstall", "--yes")).stdout).toContain("still running");
    expect(await beckon.rows()).toEqual([]);
  });
});

it("start --detach returns once the watcher answers, which goes on and can log", async () => {
  const beckon = new Beckon();
  onTestFinished(() => beckon.run("stop"));
  const first = await beckon.run("start", "--detach", "--no-tray");
  expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining(beckon.endpoint.url) });
  expect(await beckon.run("start", "--detach")).toEqual(first);
  beckon.configure("{ broken");
  const log = join(beckon.env.BECKON_HOME, "beckon.log");
  await eventually(() => expect(fs.readFileSync(log, "utf8")).toContain("config.json"));
  expect(await beckon.rows()).toEqual([]);
});

it("start --detach tells why a watcher could not start", async () => {
  const beckon = new Beckon({ BECKON_PROCESS_ROOT: "none" });
  expect(await beckon.run("start", "--detach", "--no-tray")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no process id"),
  });
});
