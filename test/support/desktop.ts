// A real, throwaway Linux desktop. It needs no test runner, so scripts use it too: the caller calls `stop`.
import { type ChildProcess, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** For `describeWith`: what a desktop needs, and what one with a panel needs. */
export const DESKTOP_PROGRAMS = {
  Xvfb: "xvfb",
  "dbus-daemon": "dbus",
  "dbus-send": "dbus",
  xfwm4: "xfwm4",
  wmctrl: "wmctrl",
  xdotool: "xdotool",
};
export const PANEL_PROGRAMS = {
  ...DESKTOP_PROGRAMS,
  "xfce4-panel": "xfce4-panel",
  dunst: "dunst",
  convert: "imagemagick",
  xwininfo: "x11-utils",
  "notify-send": "libnotify-bin",
};

export interface DesktopOptions {
  /** Adds a 32-pixel panel along the top whose only content is the tray, at its left end, and dunst. */
  panel?: boolean;
  dark?: boolean;
  /** Programs offer their windows over AT-SPI, as on a user's desktop. */
  accessible?: boolean;
  screen?: string;
  dunstrc?: string;
}

export type Desktop = Awaited<ReturnType<typeof startDesktop>>;

export async function startDesktop({
  panel,
  dark,
  accessible,
  screen = "1280x800",
  dunstrc = "",
}: DesktopOptions = {}) {
  const folder = fs.mkdtempSync(join(tmpdir(), "beckon-desktop-"));
  const home = join(folder, "home");
  const children = new Set<ChildProcess>();
  /** What a program needs to join this desktop. HOME is left to the caller. */
  const env = {
    DISPLAY: "",
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(folder, "bus")}`,
    XDG_RUNTIME_DIR: folder,
    XDG_CURRENT_DESKTOP: "XFCE",
    XDG_SESSION_TYPE: "x11",
    GTK_THEME: dark ? "Adwaita:dark" : "Adwaita",
    NO_AT_BRIDGE: accessible ? "0" : "1",
    GIO_USE_VFS: "local",
    LANG: "C.UTF-8",
  };
  const inside = (more = {}) => ({ PATH: process.env.PATH, HOME: home, ...env, ...more });

  /** Starts a program in a process group of its own, which ends with the desktop. */
  function launch(
    [program = "", ...args]: string[],
    more: Record<string, string> = {},
  ): ChildProcess {
    const child = spawn(program, args, {
      env: inside(more),
      cwd: home,
      stdio: "ignore",
      detached: true,
    });
    children.add(child);
    return child;
  }

  /** Runs a program to its end and gives its output, or throws. */
  async function run(...command: string[]): Promise<string> {
    const child = Bun.spawn(command, {
      env: inside(),
      stdout: "pipe",
      stderr: "pipe",
      timeout: 20_000,
    });
    const [stdout, stderr, code] = await Promise.all([
      child.stdout.text(),
      child.stderr.text(),
      child.exited,
    ]);
    if (code !== 0) throw new Error(`${command.join(" ")} exited ${code}: ${stderr}`);
    return stdout.trim();
  }

  async function end(child: ChildProcess): Promise<void> {
    if (!children.delete(child)) return;
    const gone = () => child.exitCode !== null || child.signalCode !== null;
    signalGroup(child, "SIGTERM");
    await until(gone, "a program's end", 2000).catch(() => {});
    signalGroup(child, "SIGKILL");
    await until(gone, "a program's end");
  }

  function part(command: string[], ready: () => Promise<boolean>) {
    let child: ChildProcess | undefined;
    const start = async () => {
      child = launch(command);
      await until(ready, command.join(" "));
    };
    const stop = async () => child && end(child);
    return { start, stop, restart: () => stop().then(start) };
  }

  const owns = (name: string) => async () => {
    const call = [
      "--dest=org.freedesktop.DBus",
      "/",
      "org.freedesktop.DBus.NameHasOwner",
      `string:${name}`,
    ];
    return (await run("dbus-send", "--print-reply", ...call)).endsWith("true");
  };
  const parts = {
    bus: part(
      ["dbus-daemon", "--session", "--nofork", `--address=${env.DBUS_SESSION_BUS_ADDRESS}`],
      owns("org.freedesktop.DBus"),
    ),
    windowManager: part(["xfwm4", "--compositor=off", "--sm-client-disable"], async () =>
      (await run("wmctrl", "-m")).includes("Xfwm4"),
    ),
    panel: part(
      ["xfce4-panel", "--disable-wm-check", "--sm-client-disable"],
      owns("org.kde.StatusNotifierWatcher"),
    ),
    notifications: part(["dunst"], owns("org.freedesktop.Notifications")),
  };

  async function startX(): Promise<void> {
    // Never a low number, which may be the user's; another try if a parallel run takes the same one.
    for (let tries = 0; tries < 20; tries++) {
      const number = 200 + Math.floor(Math.random() * 5000);
      const socket = `/tmp/.X11-unix/X${number}`;
      if (fs.existsSync(socket) || fs.existsSync(`/tmp/.X${number}-lock`)) continue;
      const server = launch([
        "Xvfb",
        `:${number}`,
        "-screen",
        "0",
        `${screen}x24`,
        "-nolisten",
        "tcp",
        "-noreset",
      ]);
      env.DISPLAY = `:${number}`;
      await until(
        async () => server.exitCode !== null || Boolean(await run("xdotool", "getdisplaygeometry")),
        "Xvfb",
      );
      if (server.exitCode === null) return;
    }
    throw new Error("Xvfb found no free display");
  }

  async function stop(): Promise<void> {
    for (const child of [...children].reverse()) await end(child);
    process.off("exit", abandon);
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  const abandon = () => {
    for (const child of children) signalGroup(child, "SIGTERM");
  };
  process.on("exit", abandon);
  write(join(home, ".config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml"), panelSettings());
  write(
    join(home, ".config/dunst/dunstrc"),
    `[global]\nmarkup = full\nmouse_left_click = do_action\n${dunstrc}`,
  );
  // The bus would otherwise start an installed notification server whenever a test has stopped dunst.
  write(
    join(folder, "dbus-1/services/org.freedesktop.Notifications.service"),
    "[D-BUS Service]\nName=org.freedesktop.Notifications\nExec=/bin/false\n",
  );
  try {
    await startX();
    await parts.bus.start();
    await parts.windowManager.start();
    if (panel) await Promise.all([parts.panel.start(), parts.notifications.start()]);
  } catch (error) {
    await stop();
    throw error;
  }
  return { env, folder, home, launch, run, stop, ...parts };
}

/** Waits until `check` gives true; one that throws counts as false. */
export async function until(
  check: () => boolean | Promise<boolean>,
  what: string,
  limitMs = 30_000,
): Promise<void> {
  const deadline = performance.now() + limitMs;
  const holds = async () => check();
  while (!(await holds().catch(() => false))) {
    if (performance.now() > deadline) throw new Error(`Waited in vain for ${what}`);
    await Bun.sleep(50);
  }
}

function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(-pid, signal);
  } catch {
    // The group has ended already.
  }
}

function write(path: string, content: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content);
}

function panelSettings(): string {
  const set = (name: string, type: string, value: unknown, inner = "") =>
    `<property name="${name}" type="${type}" value="${value}">${inner}</property>`;
  const group = (name: string, ...inner: string[]) =>
    `<property name="${name}" type="empty">${inner.join("")}</property>`;
  const one = (name: string, inner = "") =>
    `<property name="${name}" type="array"><value type="int" value="1"/>${inner}</property>`;
  const bar = [
    set("position", "string", "p=6;x=0;y=0"),
    set("position-locked", "bool", true),
    set("length", "uint", 100),
  ];
  const tray = set("square-icons", "bool", true) + set("icon-size", "int", 0);
  return `<channel name="xfce4-panel" version="1.0">${[
    set("configver", "int", 2),
    one("panels", group("panel-1", ...bar, set("size", "uint", 32), one("plugin-ids"))),
    group("plugins", set("plugin-1", "string", "systray", tray)),
  ].join("")}</channel>`;
}
