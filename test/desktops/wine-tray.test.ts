// A global npm install on Windows, which has no sh: its start, its tray and its toast.
import { afterEach, beforeAll, expect, it, onTestFinished } from "vitest";
import { click, clickText, hand, saveScreenshot, soon, textIn } from "./support/screen.ts";
import {
  ask,
  copyProject,
  endpoint,
  HOME,
  read,
  rows,
  STATE,
  seeWatcher,
  succeed,
  wine,
  write,
} from "./support/wine.ts";

const PREFIX = `${HOME}\\AppData\\Roaming\\npm`;
const RUN_KEY = "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run";
const ICON = { x: 1268, y: 790 };
const MENU = { x: 880, y: 380, width: 400, height: 420, ink: "dark" };
/** A closed menu gets its new rows after 2 s, and the new helper takes a moment to start. */
const NEW_ROWS_MS = 5000;

const env = { WINEPATH: `${PREFIX};${process.env.WINEPATH}` };
const beckon = (...args) => wine(["cmd", "/d", "/c", "beckon", ...args], { env });
const report = (name, state, pid) => ask("/hooks/custom", { session: name, name, state, pid });
const inBun = (code) => succeed(["bun.exe", "--print", code]);

/** The titles of the windows that show, the one in front first. */
async function windowTitles() {
  return inBun(`const { user32 } = require("./AppData/Roaming/npm/node_modules/beckon-tray/src/terminals/desktops/user32.ts");
    const windows = [user32.GetForegroundWindow()];
    for (let at = 0n; (at = user32.FindWindowExW(0n, at, null, null)); ) windows.push(at);
    const text = Buffer.alloc(512);
    windows.filter((each) => user32.IsWindowVisible(each))
      .map((each) => text.toString("utf16le", 0, 2 * user32.GetWindowTextW(each, text, 256)))
      .join("\\n")`);
}

async function pidsOf(program) {
  const list = await succeed(["tasklist", "/fo", "csv", "/nh"]);
  return [...list.matchAll(/^"([^"]*)","(\d+)"/gm)].flatMap(([, name, pid]) =>
    name === program ? Number(pid) : [],
  );
}

/** An editor stands in for a terminal, since Wine's consoles belong to no shell's process. */
async function openWindow(name) {
  const before = await pidsOf("notepad.exe");
  write(`${HOME}\\${name}.txt`, "");
  await succeed(["start", "notepad", `${name}.txt`]);
  await soon(async () => expect(await windowTitles()).toMatch(new RegExp(`^${name}`)));
  const [pid] = (await pidsOf("notepad.exe")).filter((each) => !before.includes(each));
  onTestFinished(() => wine(["taskkill", "/f", "/pid", `${pid}`]));
  return pid;
}

/** Wine gives a tray's menu no keys, so this clicks on the empty taskbar. */
const closeMenu = () => click({ x: 800, y: 790 });

/**
 * New rows come with a new helper, which starts only once the menu has been left closed. The icon
 * is away meanwhile, so one click may not do.
 */
function openMenuWith(words) {
  return soon(async () => {
    await closeMenu();
    await Bun.sleep(NEW_ROWS_MS);
    await click(ICON);
    // The icon's tooltip would cover the last rows.
    await hand("sleep", 0.1, "mousemove", 800, 700);
    await Bun.sleep(1000);
    expect(await textIn(MENU)).toContain(words);
  });
}

afterEach(async ({ task }) => {
  if (task.result?.state === "fail") await saveScreenshot(`failed ${task.name.slice(0, 60)}`);
});

beforeAll(async () => {
  await copyProject(`${PREFIX}\\node_modules\\beckon-tray`);
  // There is no registry here. This is the step of an install that makes the command.
  const npm = `${process.env.WINDOWS_PROGRAMS}/node/node_modules/npm/bin/npm-cli.js`;
  const flags = ["--global", "--ignore-scripts", `--prefix=${PREFIX}`];
  await succeed(["node.exe", `Z:${npm}`, "rebuild", ...flags, "beckon-tray"]);
  write(`${STATE}\\config.json`, JSON.stringify({ presence: false, sound: false }));
});

it("starts at login with no window, and again after a crash", async () => {
  expect(await beckon("switch", "login", "on")).toMatchObject({ code: 0 });
  expect(await succeed(["reg", "query", RUN_KEY, "/v", "Beckon"])).toMatch(/launcher\.cmd" login/);
  await succeed(["start", `${STATE}\\launcher.cmd`, "login"]);
  await seeWatcher();
  await soon(async () => expect(await windowTitles()).not.toMatch(/beckon|cmd/i));

  const crashed = endpoint().pid;
  await succeed(["taskkill", "/f", "/pid", `${crashed}`]);
  await soon(() => expect(endpoint().pid).not.toBe(crashed));
  await seeWatcher();
});

it("keeps its menu open while a session arrives, and goes to a window by a click", async () => {
  await report("harbour", "working", await openWindow("harbour"));
  await openWindow("other");
  await openMenuWith("harbour");
  await report("orchard", "working");
  await Bun.sleep(NEW_ROWS_MS);
  await saveScreenshot("wine-menu");
  await clickText("harbour", MENU);
  await soon(async () => expect(await windowTitles()).toMatch(/^harbour/));
  await soon(async () => {
    // With no window manager, X has to be told to give Wine the keys. Wine chooses the window.
    await hand("search", "--name", "Wine Desktop", "windowfocus", "mousemove", 300, 300);
    await hand("key", "comma", "ctrl+s");
    expect(read(`${HOME}\\harbour.txt`)).toContain(",");
  });
  await openMenuWith("orchard");
  await closeMenu();
});

it("logs a toast that fails, as each does under Wine, and doctor says so", async () => {
  await report("meadow", "blocked");
  await soon(() => expect(read(`${STATE}\\beckon.log`)).toContain("A notification failed"));
  await openMenuWith("meadow");
  await saveScreenshot("wine-count");
  await closeMenu();
  expect((await beckon("doctor")).output).toMatch(/A notification failed: snoretoast ended/);
});

it("passes & and quotes through `beckon run` to a batch file", async () => {
  // Wine's cmd keeps the caret before a percent sign, so that one is not among these.
  const words = ["a&b", 'say "x & y" now', "a\\", 'a\\"b', "", "^!|<>()", "Zoë"];
  write(`${PREFIX}\\tool.js`, "console.log(JSON.stringify(process.argv.slice(2)))");
  write(`${PREFIX}\\tool.cmd`, '@node "%~dp0tool.js" %*\r\n');
  const entry = `${PREFIX}\\node_modules\\beckon-tray\\bin\\beckon.js`;
  const output = await succeed(["bun.exe", entry, "run", "--", "tool", ...words], { env });
  expect(output.split("\n")).toContain(JSON.stringify(words));
});

it("quits from its menu, for good", async () => {
  await openMenuWith("Quit");
  await clickText("Quit", MENU);
  await soon(async () => expect(await pidsOf("cmd.exe")).toEqual([]));
  await expect(rows()).rejects.toThrow();
});
