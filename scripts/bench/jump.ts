// From the request to a running Beckon until the pane is told that it has the keyboard, beside the
// desktop's own raise of the same window.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { selfCommand } from "../../src/system/self.ts";
import type { Window } from "../../src/terminals/desktops/desktop.ts";
import { currentDesktop } from "../../src/terminals/desktops/index.ts";
import { startDesktop, until } from "../../test/support/desktop.ts";
import { anEditor } from "../../test/support/editor.ts";
import { type Figure, Home, sideBySide } from "./harness.ts";
import { aTmux, percentOfCore, showTmux, twentyInTmux } from "./working-day.ts";

const RUNS = 11;
const REST_MS = 500;
const GAINED_KEYBOARD = "\x1b[I";

/** A window with two panes. The first is the one to reach. */
interface Target {
  name: string;
  window: Window;
  pids: number[];
}

/** Panes that write down their terminal's reports of gaining the keyboard. */
export class Jumps {
  readonly program: string;
  private readonly folder: string;
  private readonly targets: Target[] = [];
  private away: Window | undefined;

  constructor(private readonly home: Home) {
    this.folder = join(home.path, "panes");
    fs.mkdirSync(this.folder);
    const script = `#!/bin/sh\nstty -icanon -echo\nprintf '\\033]2;agent\\007\\033[?1004h'\nexec cat >${this.folder}/$$\n`;
    this.program = home.write("pane", script);
    fs.chmodSync(this.program, 0o755);
  }

  /** `terminal` is the command before the one that it is to run. */
  async addTerminals(terminal: string[]): Promise<void> {
    const { home, program } = this;
    this.away = await newWindow(() => home.spawn([...terminal, "cat"]));
    const tmux = await aTmux(home, "jumps");
    tmux("set", "-g", "focus-events", "on");
    await this.add("tmux", async () => {
      for (const _ of [1, 2]) tmux("new-window", program);
      await showTmux(tmux, (attach) => home.spawn([...terminal, ...attach]));
    });
    // One that the bus started would be outside BECKON_PROCESS_ROOT.
    home.spawn(["/usr/libexec/gnome-terminal-server"]);
    home.time(["gdbus", "wait", "--session", "org.gnome.Terminal"]);
    await this.add("a GNOME Terminal tab", () =>
      home.spawn(["gnome-terminal", "--window", "-e", program, "--tab", "-e", program]),
    );
  }

  /** `open` opens one window, in which `program` runs twice. */
  async add(name: string, open: () => unknown): Promise<Target> {
    const before = fs.readdirSync(this.folder);
    const window = await newWindow(open);
    const added = () => fs.readdirSync(this.folder).filter((pid) => !before.includes(pid));
    await until(() => added().length === 2, `the panes of ${name}`, 60_000);
    const target = { name, window, pids: added().map(Number) };
    for (const pid of target.pids) await this.report(pid, "working");
    this.targets.push(target);
    return target;
  }

  report(pid: number, state: string): Promise<Response> {
    return this.home.request("/hooks/custom", {
      session: `${pid}`,
      name: `pane${pid}`,
      pid,
      state,
    });
  }

  focus(pid: number): Promise<Response> {
    return this.home.request(`/v1/sessions/pane${pid}/focus`, {});
  }

  async measure(describe: (name: string) => string): Promise<Figure[]> {
    const figures: Figure[] = [];
    for (const {
      name,
      window,
      pids: [pid = 0, neighbour = 0],
    } of this.targets) {
      const times = await sideBySide(
        RUNS,
        () => this.focus(neighbour).then(() => this.time(pid, () => this.focus(pid))),
        () => this.time(pid, () => raise(window)),
      );
      figures.push({ name: describe(name), unit: "ms", ...times, plus: true, most: 100 });
    }
    return figures;
  }

  private async time(pid: number, go: () => Promise<unknown>): Promise<number> {
    await raise(this.away as Window);
    await Bun.sleep(REST_MS);
    const file = join(this.folder, `${pid}`);
    const { size } = fs.statSync(file);
    const arrived = Promise.withResolvers<number>();
    const watcher = fs.watch(file, () => {
      if (fs.readFileSync(file, "latin1").includes(GAINED_KEYBOARD, size))
        arrived.resolve(performance.now());
    });
    const timer = setTimeout(() => arrived.reject(new Error("No pane got the keyboard")), 10_000);
    const began = performance.now();
    const [at] = await Promise.all([arrived.promise, go()]).finally(() => {
      watcher.close();
      clearTimeout(timer);
    });
    return at - began;
  }
}

export async function jump(): Promise<Figure[]> {
  await using stack = new AsyncDisposableStack();
  const desktop = await startDesktop({ accessible: true });
  stack.defer(desktop.stop);
  const { DISPLAY } = process.env;
  process.env.DISPLAY = desktop.env.DISPLAY;
  stack.defer(() => void Object.assign(process.env, { DISPLAY }));
  const home = new Home(desktop.env);
  const jumps = new Jumps(home);
  const editor = anEditor(desktop, home.path, {
    "terminal.integrated.profiles.linux": { pane: { path: jumps.program } },
    "terminal.integrated.defaultProfile.linux": "pane",
  });
  home.env.PATH = `${editor.bin}:${home.env.PATH}`;
  home.time([...selfCommand(), "install", "claude", "--yes", "--no-login"]);
  await home.start("--no-tray");
  await jumps.addTerminals(["xterm", "-e"]);
  const { pids } = await jumps.add("VS Code", async () => {
    await desktop.run(
      "xdotool",
      "windowactivate",
      "--sync",
      await editor.open(dirname(home.write("shop/README", ""))),
    );
    const health = async () => (await home.request("/v1/health")).text();
    await until(
      async () => (await health()).includes("window is connected"),
      "the editor",
      120_000,
    );
    await desktop.run(
      "xdotool",
      "key",
      "ctrl+shift+grave",
      "sleep",
      "3",
      "key",
      "ctrl+shift+grave",
    );
  });
  const alone = await jumps.measure((name) => `Jump under X11 to ${name}`);
  await twentyInTmux(home);
  await until(async () => (await home.snapshot()).attention === 3, "twenty agents");
  const crowded = await jumps.measure((name) => `  among twenty agents, to ${name}`);

  for (const pid of pids) await jumps.report(pid, "blocked");
  await jumps.focus(pids[0] ?? 0);
  const move = () => desktop.run("xdotool", "mousemove", "9", "99", "mousemove", "11", "101");
  const moving = setInterval(move, 10_000);
  stack.defer(() => clearInterval(moving));
  const name = "CPU with VS Code in front, twenty agents and two waiting in its terminals";
  const value = await percentOfCore(home.pid);
  return [...alone, ...crowded, { name, unit: "% of a core", value, most: 0.5 }];
}

async function raise(window: Window): Promise<void> {
  await currentDesktop()?.raise(window, null);
}

async function newWindow(open: () => unknown): Promise<Window> {
  const windows = async () => (await currentDesktop()?.windows()) ?? [];
  const before = (await windows()).map(({ id }) => id);
  await open();
  const opened = async () => (await windows()).find(({ id }) => !before.includes(id));
  await until(async () => Boolean(await opened()), "a window", 60_000);
  return (await opened()) as Window;
}
