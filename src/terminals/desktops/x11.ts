import type { ScreenSaver, ScreenSaverInfo } from "x11";
import { Failure } from "../../system/errors.ts";
import type { Desktop, Window } from "./desktop.ts";
import type { XConnection } from "./x11-connection.ts";
import { WindowProperties } from "./x11-properties.ts";

const BLANKED = 1;
const FROM_PAGER = 2;
const STICKY = 0xffffffff;

interface Display {
  name: string;
  x: XConnection;
  properties: WindowProperties;
  atoms: Map<string, Promise<number | undefined>>;
}

let current: Display | undefined;

/** Speaks to any window manager that follows the EWMH conventions, with no helper program. */
export const x11: Desktop = {
  name: "X11",
  detect: (env) => Boolean(env.DISPLAY),
  tellsChanges: true,
  async windows() {
    const { display, root } = await open();
    const [ids, [front], [manager]] = await Promise.all([
      numbers(display, root, "_NET_CLIENT_LIST"),
      numbers(display, root, "_NET_ACTIVE_WINDOW"),
      numbers(display, root, "_NET_SUPPORTING_WM_CHECK"),
    ]);
    if (!manager)
      throw new Failure(
        "No window manager lists the windows",
        "Use a window manager that follows EWMH.",
      );
    return Promise.all(ids.map((id) => describe(display, id, id === front)));
  },
  async front() {
    const { display, root } = await open();
    const [id] = await numbers(display, root, "_NET_ACTIVE_WINDOW");
    return id ? describe(display, id, true) : undefined;
  },
  async raise(window) {
    const { display, root } = await open();
    const id = Number(window.id);
    const tell = async (about: number, message: string, value: number) =>
      display.x.client.SendClientMessage(root, about, await atom(display, message), 32, [value]);
    // Some window managers would pull the window to this workspace, and some would only flash it.
    const [[theirs], [ours]] = await Promise.all([
      numbers(display, id, "_NET_WM_DESKTOP"),
      numbers(display, root, "_NET_CURRENT_DESKTOP"),
    ]);
    if (theirs !== undefined && theirs !== STICKY && theirs !== ours)
      await tell(root, "_NET_CURRENT_DESKTOP", theirs);
    await tell(id, "_NET_ACTIVE_WINDOW", FROM_PAGER);
  },
  async idleMs() {
    const { display, root } = await open();
    const { x } = display;
    const saver = await x.ask<ScreenSaver>((done) => x.client.require("screen-saver", done));
    const info = saver && (await x.ask<ScreenSaverInfo>((done) => saver.QueryInfo(root, done)));
    if (!info) throw new Failure("The X server does not tell idle time");
    return info.state === BLANKED ? Number.POSITIVE_INFINITY : info.idle;
  },
};

async function open(): Promise<{ display: Display; root: number }> {
  const { XConnection } = await import("./x11-connection.ts");
  const name = process.env.DISPLAY ?? "";
  if (current?.name !== name || current.x.closed) {
    const x = new XConnection(name);
    current = { name, x, properties: new WindowProperties(x), atoms: new Map() };
  }
  const display = current;
  return { display, root: await display.x.root };
}

async function describe(display: Display, id: number, front: boolean): Promise<Window> {
  const [[pid = 0], title, classes] = await Promise.all([
    numbers(display, id, "_NET_WM_PID"),
    titleOf(display, id),
    read(display, id, "WM_CLASS"),
  ]);
  return { id: `${id}`, pid, title, front, app: classes.toString("latin1").split("\0")[0] };
}

async function titleOf(display: Display, id: number): Promise<string> {
  const modern = await read(display, id, "_NET_WM_NAME");
  // The older property may switch to UTF-8 and back with these escapes.
  return modern.length > 0
    ? `${modern}`
    : `${await read(display, id, "WM_NAME")}`.replaceAll("\x1b%G", "").replaceAll("\x1b%@", "");
}

async function numbers(display: Display, window: number, property: string): Promise<number[]> {
  const value = await read(display, window, property);
  return Array.from({ length: value.length >> 2 }, (_, index) => value.readUInt32LE(4 * index));
}

async function read(display: Display, window: number, property: string): Promise<Buffer> {
  return display.properties.read(window, await atom(display, property));
}

async function atom({ x, atoms }: Display, name: string): Promise<number> {
  const intern = () => x.ask<number>((done) => x.client.InternAtom(false, name, done));
  return (await atoms.getOrInsertComputed(name, intern)) ?? 0;
}
