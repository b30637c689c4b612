// Looks at a desktop's tray and notifications, and clicks on them with a real pointer.
import { join } from "node:path";
import dbus, { type Message, type MessageBus } from "dbus-native";
import { ICONS } from "../../scripts/icons/art.ts";
import { type Desktop, until } from "./desktop.ts";

export interface Item {
  label: string;
  enabled: boolean;
  separator: boolean;
  children: Item[];
}

type Layout = [id: number, properties: Record<string, unknown>, children: Layout[]];

const WATCHER = "org.kde.StatusNotifierWatcher";
const ICON_FOLDER = join(import.meta.dirname, "../../icons");
const references = new Map<string, number[]>();

/** The addresses of the icons that the panel knows. */
export function trayItems(desktop: Desktop): Promise<string[]> {
  return onBus(desktop, (bus) =>
    property(bus, `${WATCHER}/StatusNotifierWatcher`, WATCHER, "RegisteredStatusNotifierItems"),
  );
}

export async function itemProperty<T>(desktop: Desktop, name: string): Promise<T> {
  const [item = ""] = await trayItems(desktop);
  return onBus(desktop, (bus) => property<T>(bus, item, "org.kde.StatusNotifierItem", name));
}

/** The visible items of the menu, as the panel is told them. */
export async function readMenu(desktop: Desktop): Promise<Item[]> {
  const [item = ""] = await trayItems(desktop);
  const target = {
    destination: item.split("/")[0],
    path: await itemProperty<string>(desktop, "Menu"),
  };
  const call = {
    ...target,
    interface: "com.canonical.dbusmenu",
    member: "GetLayout",
    signature: "iias",
    body: [0, -1, []],
  };
  const [, root] = await onBus(desktop, async (bus) => bus.invoke<[number, Layout]>(call));
  const itemsOf = ([, , children]: Layout): Item[] =>
    children
      .filter(([, { visible }]) => visible !== false)
      .map((child) => ({
        label: String(child[1].label ?? "").replaceAll("__", "_"),
        enabled: child[1].enabled !== false,
        separator: child[1].type === "separator",
        children: itemsOf(child),
      }));
  return itemsOf(root);
}

/** Which of Beckon's icons the pixels at the left end of a light 32-pixel panel look like most; "none" for an empty place. */
export async function iconOnPanel(desktop: Desktop): Promise<string> {
  const small = [
    "-fuzz",
    "8%",
    "-trim",
    "-resize",
    "16x16!",
    "-depth",
    "8",
    "-compress",
    "none",
    "ppm:-",
  ];
  const pixels = async (...source: string[]) =>
    (await desktop.run("convert", ...source, ...small)).split(/\s+/).slice(4).map(Number);
  const seen = await pixels("x:root", "-crop", "28x28+2+2", "+repage");
  if (Math.max(...seen) - Math.min(...seen) < 30) return "none";
  let best = { name: "", error: Number.POSITIVE_INFINITY };
  for (const name of ICONS) {
    const drawn =
      references.get(name) ??
      (await pixels(join(ICON_FOLDER, `${name}.png`), "-background", "#f6f5f4", "-flatten"));
    references.set(name, drawn);
    const error = drawn.reduce((sum, value, index) => sum + (value - (seen[index] ?? 0)) ** 2, 0);
    if (error < best.error) best = { name, error };
  }
  return best.name;
}

/** Right-clicks the icon, and waits for the menu. */
export async function openMenu(desktop: Desktop, x = 16): Promise<void> {
  await desktop.run("xdotool", "mousemove", String(x), "16", "click", "3");
  await until(async () => (await openMenus(desktop)).length > 0, "the menu");
}

/** Clicks an item of the open menu, given the start of its label and of those of the submenus that lead to it. */
export async function clickItem(desktop: Desktop, ...path: string[]): Promise<void> {
  let items = await readMenu(desktop);
  for (const [depth, label] of path.entries()) {
    const rows = items.filter((item) => !item.separator);
    const index = rows.findIndex((item) => item.label.includes(label));
    if (index < 0)
      throw new Error(`No "${label}" among ${rows.map((item) => item.label).join(", ")}`);
    // Adwaita's rows are 25 pixels high. A menu that opened before the panel had caught up keeps its wrong height.
    let box: Box | undefined;
    await until(async () => {
      box = (await openMenus(desktop))[depth];
      if (box && Math.floor(box.height / 25) === rows.length) return true;
      if (depth === 0)
        await desktop.run("xdotool", "key", "Escape", "sleep", "0.5").then(() => openMenu(desktop));
      return false;
    }, `a menu of ${rows.length} rows`);
    const { x, y, height } = box as Box;
    const place = [x + 60, y + Math.round(((index + 0.5) * height) / rows.length)];
    // GTK takes a click that comes at once as part of the one that opened the menu.
    await desktop.run("xdotool", "mousemove", ...place.map(String), "sleep", "0.6");
    items = rows[index]?.children ?? [];
  }
  await desktop.run("xdotool", "click", "1");
  await until(async () => (await openMenus(desktop)).length === 0, "the menu to close");
}

export async function notificationsOnScreen(desktop: Desktop): Promise<number> {
  return Number(await desktop.run("dunstctl", "count", "displayed"));
}

/** Collects the bodies of all calls or signals with this name, until the bus ends. */
export async function overhear(desktop: Desktop, member: string): Promise<unknown[][]> {
  const bus = connect(desktop);
  const bodies: unknown[][] = [];
  bus.connection.on(
    "message",
    (message: Message) => message.member === member && bodies.push(message.body ?? []),
  );
  await bus.addMatch(`eavesdrop='true',member='${member}'`);
  return bodies;
}

type Box = { x: number; y: number; width: number; height: number };

/** The open menu and its open submenus, in that order. */
async function openMenus(desktop: Desktop): Promise<Box[]> {
  const boxes: Box[] = [];
  for (const [, id = ""] of (await desktop.run("xwininfo", "-root", "-children")).matchAll(
    /^ +(0x\w+) .* \d{3,}x\d{2,}\+/gm,
  )) {
    const facts = await desktop.run("xwininfo", "-id", id, "-stats", "-wm");
    if (!facts.includes("IsViewable") || !facts.includes("Popup Menu")) continue;
    const [x = 0, y = 0, width = 0, height = 0] = [
      "Absolute upper-left X",
      "Absolute upper-left Y",
      "Width",
      "Height",
    ].map((name) => Number(facts.match(`${name}: +(-?\\d+)`)?.[1]));
    boxes.unshift({ x, y, width, height });
  }
  return boxes;
}

function connect(desktop: Desktop): MessageBus {
  const bus = dbus.sessionBus({
    busAddress: desktop.env.DBUS_SESSION_BUS_ADDRESS,
    fdTransport: false,
  });
  bus.connection.on("error", () => {});
  return bus;
}

async function onBus<T>(desktop: Desktop, task: (bus: MessageBus) => Promise<T>): Promise<T> {
  await using bus = connect(desktop);
  return await task(bus);
}

async function property<T>(
  bus: MessageBus,
  address: string,
  owner: string,
  name: string,
): Promise<T> {
  const [destination, ...path] = address.split("/");
  const target = {
    destination,
    path: `/${path.join("/")}`,
    interface: "org.freedesktop.DBus.Properties",
  };
  return bus.invoke<T>({ ...target, member: "Get", signature: "ss", body: [owner, name] });
}
