import { Failure } from "../../system/errors.ts";
import type { Desktop, Window } from "../layers.ts";
import { longs, shorts, XConnection } from "./x11-connection.ts";
import { WindowProperties } from "./x11-properties.ts";

const [INTERN_ATOM, SEND_EVENT, QUERY_EXTENSION] = [16, 25, 98];
const CLIENT_MESSAGE = 33;
const TO_WINDOW_MANAGER = 0x180000;
const FROM_PAGER = 2;
const STICKY = 0xffffffff;

interface Display {
  name: string;
  x: XConnection;
  properties: WindowProperties;
  /** The replies about atoms and extensions, by name. */
  known: Map<string, Promise<Buffer>>;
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
    const tell = async (about: number, message: string, value: number) => {
      const event = longs(
        CLIENT_MESSAGE | (32 << 8),
        about,
        await atom(display, message),
        value,
        0,
        0,
        0,
        0,
      );
      display.x.send(SEND_EVENT, 0, longs(root, TO_WINDOW_MANAGER), event);
    };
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
    const extension = await lookUp(display, QUERY_EXTENSION, "MIT-SCREEN-SAVER");
    if (!extension[8]) throw new Failure("The X server does not tell idle time");
    const info = await display.x.ask(extension.readUInt8(9), 1, longs(root));
    // State 1 is a screen that is blanked.
    return info[1] === 1 ? Number.POSITIVE_INFINITY : info.readUInt32LE(16);
  },
};

async function open(): Promise<{ display: Display; root: number }> {
  const name = process.env.DISPLAY ?? "";
  if (current?.name !== name || current.x.closed) {
    const x = new XConnection(name);
    current = { name, x, properties: new WindowProperties(x), known: new Map() };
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

async function atom(display: Display, name: string): Promise<number> {
  return (await lookUp(display, INTERN_ATOM, name)).readUInt32LE(8);
}

/** Looks up a name, once for each connection. */
function lookUp({ x, known }: Display, opcode: number, name: string): Promise<Buffer> {
  const reply = known.get(name) ?? x.ask(opcode, 0, shorts(name.length, 0), Buffer.from(name));
  known.set(name, reply);
  return reply;
}
