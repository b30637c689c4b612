// The menu as com.canonical.dbusmenu.
import type { InterfaceDescriptor, MessageBus } from "dbus-native";
import { dots } from "../../icons/pixmaps.json";
import { type Entry, isEnabled } from "./menu-entry.ts";
import type { MenuCommand } from "./view.ts";

export const MENU_PATH = "/MenuBar";

type Properties = Record<string, string | boolean | number | Buffer>;
type Layout = [id: number, properties: Properties, children: [signature: string, layout: Layout][]];
type Event = [id: number, what: string];

interface Node {
  properties: Properties;
  children: number[];
  command?: MenuCommand;
}

const LAYOUT = "(ia{sv}av)";
const DOTS = new Map(Object.entries(dots).map(([name, png]) => [name, Buffer.from(png, "base64")]));
const MENU: InterfaceDescriptor = {
  name: "com.canonical.dbusmenu",
  methods: {
    GetLayout: [
      "iias",
      `u${LAYOUT}`,
      ["parentId", "recursionDepth", "propertyNames"],
      ["revision", "layout"],
    ],
    GetGroupProperties: ["aias", "a(ia{sv})", ["ids", "propertyNames"], ["properties"]],
    GetProperty: ["is", "v", ["id", "name"], ["value"]],
    Event: ["isvu", "", ["id", "eventId", "data", "timestamp"], []],
    EventGroup: ["a(isvu)", "ai", ["events"], ["idErrors"]],
    AboutToShow: ["i", "b", ["id"], ["needUpdate"]],
    AboutToShowGroup: ["ai", "aiai", ["ids"], ["updatesNeeded", "idErrors"]],
  },
  signals: {
    LayoutUpdated: ["ui", "revision", "parent"],
    ItemsPropertiesUpdated: ["a(ia{sv})a(ias)", "updatedProps", "removedProps"],
  },
  properties: { Version: "u", Status: "s", TextDirection: "s", IconThemePath: "as" },
};

/**
 * An id stays with its entry and is never used again. So open submenus stay open, and a late click
 * cannot reach another session.
 */
export class DbusMenu {
  #nodes = new Map<number, Node>();
  #ids = new Map<string, number>();
  #lastId = 0;
  #revision = 0;

  constructor(private readonly onCommand: (command: MenuCommand) => void) {}

  serve(bus: MessageBus): void {
    const known = (id: number) => this.#nodes.has(id);
    const service = {
      Version: 3,
      Status: "normal",
      TextDirection: "ltr",
      IconThemePath: [],
      GetLayout: (id: number, depth: number, names: string[]) => [
        this.#revision,
        this.#layout(id, depth, names),
      ],
      GetGroupProperties: (ids: number[], names: string[]) =>
        (ids.length ? ids.filter(known) : [...this.#nodes.keys()]).map((id) => [
          id,
          this.#properties(id, names),
        ]),
      GetProperty: (id: number, name: string) => this.#properties(id, [name])[name],
      Event: (id: number, what: string) => this.#handle([id, what]),
      EventGroup: (events: Event[]) => {
        for (const event of events) this.#handle(event);
        return events.map(([id]) => id).filter((id) => !known(id));
      },
      AboutToShow: () => false,
      AboutToShowGroup: () => [[], []],
    };
    bus.exportInterface(service, MENU_PATH, MENU);
  }

  set(menu: Entry[], bus: MessageBus | null): void {
    const [before, ids] = [this.#nodes, this.#ids];
    this.#nodes = new Map();
    this.#ids = new Map();
    const add = (entry: Entry, path: string): number => {
      const id = path ? (ids.get(path) ?? ++this.#lastId) : 0;
      const children = (entry.children ?? []).map((child) => add(child, `${path}\n${child.key}`));
      this.#ids.set(path, id);
      this.#nodes.set(id, {
        properties: propertiesOf(entry),
        children,
        command: isEnabled(entry) ? entry.command : undefined,
      });
      return id;
    };
    add({ key: "", label: "Beckon", children: menu }, "");

    const updates: [number, Properties][] = [];
    let reshaped = false;
    for (const [id, { properties, children }] of this.#nodes) {
      const old = before.get(id);
      const changed = Object.entries(properties).filter(
        ([name, value]) => old && old.properties[name] !== value,
      );
      if (changed.length) updates.push([id, Object.fromEntries(changed)]);
      reshaped ||= !Bun.deepEquals(old?.children, children);
    }
    if (reshaped) this.#revision++;
    if (updates.length)
      bus?.sendSignal(MENU_PATH, MENU.name, "ItemsPropertiesUpdated", "a(ia{sv})a(ias)", [
        updates,
        [],
      ]);
    if (reshaped) bus?.sendSignal(MENU_PATH, MENU.name, "LayoutUpdated", "ui", [this.#revision, 0]);
  }

  #layout(id: number, depth: number, names: string[]): Layout {
    const children = depth === 0 ? [] : (this.#nodes.get(id)?.children ?? []);
    return [
      id,
      this.#properties(id, names),
      children.map((child) => [LAYOUT, this.#layout(child, depth - 1, names)]),
    ];
  }

  #properties(id: number, names: string[]): Properties {
    const all = this.#nodes.get(id)?.properties ?? {};
    return names.length
      ? Object.fromEntries(Object.entries(all).filter(([name]) => names.includes(name)))
      : all;
  }

  /** Null is how dbus-native spells a reply with no body. */
  #handle([id, what]: Event): null {
    const command = this.#nodes.get(id)?.command;
    if (what === "clicked" && command) this.onCommand(command);
    return null;
  }
}

/** An entry keeps its property names for life, so none has to be announced as removed. */
function propertiesOf(entry: Entry): Properties {
  if (!entry.label) return { type: "separator" };
  const dot = entry.dot && DOTS.get(entry.dot);
  const canBeDisabled = entry.disabled !== undefined || !isEnabled(entry);
  return {
    // A single underscore marks the access key.
    label: entry.label.replaceAll("_", "__"),
    ...(canBeDisabled && { enabled: isEnabled(entry) }),
    ...(entry.children && { "children-display": "submenu" }),
    ...(entry.checked !== undefined && {
      "toggle-type": "checkmark",
      "toggle-state": Number(entry.checked),
    }),
    ...(dot && { "icon-data": dot }),
  };
}
