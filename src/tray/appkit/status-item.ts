// The item in the menu bar. Its menu is changed in place, so that it can stay open.
import { dots } from "../../../icons/pixmaps.json";
import type { MenuCommand } from "../view.ts";
import { classNamed, type Id, NIL, nsString, selectorNamed, send } from "./objc.ts";
import type { ItemFace, Line } from "./protocol.ts";

/** The method of the target that a click on a menu item calls. */
export const CLICK_METHOD = "clicked:";

const VARIABLE_LENGTH = -1;
/** The bit of a window's occlusion state that says that some of it can be seen. */
const VISIBLE = 2n;
const IMAGE_POSITION = { only: 1, left: 2 };
const POINTS = { icon: 18, dot: 16 };

interface Menu {
  id: Id;
  items: Item[];
}

interface Item {
  id: Id;
  tag: number;
  line: Line;
  submenu?: Menu;
}

export class StatusItem {
  private readonly button: Id;
  private readonly menu = newMenu();
  private readonly itemsByTag = new Map<number, Item>();
  private readonly images = new Map<string, Id>();
  private lastTag = 0;

  /** `target` has the method CLICK_METHOD. */
  constructor(private readonly target: Id) {
    const bar = send(classNamed("NSStatusBar"), "systemStatusBar");
    const item = send(send(bar, "statusItemWithLength:", VARIABLE_LENGTH), "retain");
    this.button = send(item, "button");
    if (!this.button) throw new Error("the menu bar gave no item");
    send(item, "setMenu:", this.menu.id);
  }

  setFace({ picture, title, tooltip }: ItemFace): void {
    const image = this.imageOf(picture, POINTS.icon);
    send(image, "setTemplate:", 1);
    send(this.button, "setImage:", image);
    send(this.button, "setTitle:", nsString(title));
    send(this.button, "setImagePosition:", title ? IMAGE_POSITION.left : IMAGE_POSITION.only);
    send(this.button, "setToolTip:", nsString(tooltip));
  }

  setMenu(lines: Line[]): void {
    this.fill(this.menu, lines);
  }

  get isCovered(): boolean {
    return (send(send(this.button, "window"), "occlusionState") & VISIBLE) === 0n;
  }

  commandOf(menuItem: Id): MenuCommand | undefined {
    return this.itemsByTag.get(Number(send(menuItem, "tag")))?.line.command;
  }

  /** An item stays for as long as its key does, so a click never means another line's command. */
  private fill(menu: Menu, lines: Line[]): void {
    for (const item of [...menu.items]) {
      if (!lines.some((line) => isSameItem(line, item.line))) this.discard(menu, item);
    }
    for (const [index, line] of lines.entries()) {
      const existing = menu.items.slice(index).find((item) => isSameItem(line, item.line));
      const item = existing ?? this.newItem(line);
      this.draw(item, line, existing?.line);
      if (menu.items[index] === item) continue;
      if (existing) takeOut(menu, item);
      menu.items.splice(index, 0, item);
      send(menu.id, "insertItem:atIndex:", item.id, index);
    }
  }

  private newItem(line: Line): Item {
    const itemClass = classNamed("NSMenuItem");
    const id = line.label
      ? send(itemClass, "new")
      : send(send(itemClass, "separatorItem"), "retain");
    const item: Item = { id, tag: ++this.lastTag, line };
    if (line.children) {
      item.submenu = newMenu();
      send(id, "setSubmenu:", item.submenu.id);
    } else if (line.label) {
      this.itemsByTag.set(item.tag, item);
      send(id, "setTag:", item.tag);
      send(id, "setTarget:", this.target);
      send(id, "setAction:", selectorNamed(CLICK_METHOD));
    }
    return item;
  }

  private draw(item: Item, line: Line, before: Line | undefined): void {
    item.line = line;
    const { label, enabled, checked, dot, children } = line;
    if (!label) return;
    if (label !== before?.label) send(item.id, "setTitle:", nsString(label));
    if (enabled !== before?.enabled) send(item.id, "setEnabled:", Number(enabled));
    if (checked !== before?.checked) send(item.id, "setState:", Number(checked));
    if (dot !== before?.dot)
      send(item.id, "setImage:", dot ? this.imageOf(dots[dot], POINTS.dot) : NIL);
    if (item.submenu) this.fill(item.submenu, children ?? []);
  }

  private discard(menu: Menu, item: Item): void {
    takeOut(menu, item);
    this.itemsByTag.delete(item.tag);
    if (item.submenu) {
      this.fill(item.submenu, []);
      send(item.submenu.id, "release");
    }
    send(item.id, "release");
  }

  /** There are about ten pictures, and each is kept for good. */
  private imageOf(base64: string, points: number): Id {
    const known = this.images.get(base64);
    if (known) return known;
    const bytes = Buffer.from(base64, "base64");
    const data = send(classNamed("NSData"), "dataWithBytes:length:", bytes, bytes.length);
    const image = send(send(classNamed("NSImage"), "alloc"), "initWithData:", data);
    if (!image) throw new Error("AppKit could not read a picture");
    send(image, "setSize:", points, points);
    this.images.set(base64, image);
    return image;
  }
}

function newMenu(): Menu {
  const id = send(classNamed("NSMenu"), "new");
  send(id, "setAutoenablesItems:", 0);
  return { id, items: [] };
}

function takeOut(menu: Menu, item: Item): void {
  menu.items.splice(menu.items.indexOf(item), 1);
  send(menu.id, "removeItem:", item.id);
}

function isSameItem(one: Line, other: Line): boolean {
  return one.key === other.key && Boolean(one.children) === Boolean(other.children);
}
