import Clutter from "gi://Clutter";
import Gio from "gi://Gio";
import GLib from "gi://GLib";
import St from "gi://St";
import { ensureActorVisibleInScrollView } from "resource:///org/gnome/shell/misc/animationUtils.js";
import * as Main from "resource:///org/gnome/shell/ui/main.js";
import * as PanelMenu from "resource:///org/gnome/shell/ui/panelMenu.js";
import * as PopupMenu from "resource:///org/gnome/shell/ui/popupMenu.js";
import { type MenuItem, MIDDLE_CLICK } from "../protocol.ts";
import { type Line, pageOf } from "./page.ts";

const ICON_SIZE = 20;

interface Row {
  widget: PopupMenu.PopupBaseMenuItem;
  update(line: Line): void;
}

/** The icon in the top bar, and its menu. */
export class Indicator {
  readonly #button = new PanelMenu.Button(0.5, "Beckon");
  readonly #icon = new St.Icon({ style_class: "system-status-icon", icon_size: ICON_SIZE });
  readonly #list = new PopupMenu.PopupMenuSection();
  readonly #scroller = new St.ScrollView({ hscrollbar_policy: St.PolicyType.NEVER });
  readonly #rows = new Map<string, Row>();
  readonly #onClick: (id: string) => void;
  #menu: MenuItem[] = [];
  #path: string[] = [];

  constructor(role: string, onClick: (id: string) => void) {
    this.#onClick = onClick;
    this.#button.add_child(this.#icon);
    // The Shell's menus do not scroll, and fifteen sessions are taller than a small screen.
    this.#scroller.set_child(this.#list.box);
    this.#button.menu.box.add_child(this.#scroller);
    this.#button.menu.connect("open-state-changed", (_, isOpen) => {
      if (isOpen) this.#turnTo([]);
    });
    this.#button.connect("event", (_, event) => {
      const isPress = event.type() === Clutter.EventType.BUTTON_PRESS;
      if (!isPress || event.get_button() !== Clutter.BUTTON_MIDDLE) return Clutter.EVENT_PROPAGATE;
      onClick(MIDDLE_CLICK);
      return Clutter.EVENT_STOP;
    });
    Main.panel.addToStatusArea(role, this.#button);
  }

  setIcon(png: string, description: string): void {
    this.#icon.gicon = pictureOf(png);
    this.#button.accessible_name = description;
  }

  setMenu(menu: MenuItem[]): void {
    this.#menu = menu;
    if (this.#button.menu.isOpen) this.#draw();
  }

  destroy(): void {
    this.#list.destroy();
    this.#button.destroy();
  }

  #turnTo(path: string[]): void {
    this.#path = path;
    this.#draw();
    this.#scroller.vadjustment.value = 0;
  }

  /** Rows are changed in place, so that the one under the pointer keeps its highlight. */
  #draw(): void {
    const lines = pageOf(this.#menu, this.#path);
    for (const [id, { widget }] of this.#rows) {
      if (lines.some((line) => line.id === id)) continue;
      // The Shell closes a menu when the keyboard leaves it.
      if (widget.has_key_focus()) this.#button.menu.actor.grab_key_focus();
      widget.destroy();
      this.#rows.delete(id);
    }
    for (const [position, line] of lines.entries()) {
      const row = this.#rows.get(line.id) ?? this.#addRow(line);
      row.update(line);
      this.#list.moveMenuItem(row.widget, position);
    }
  }

  #addRow(line: Line): Row {
    const row = line.label
      ? labelledRow(line, () => this.#activate(line))
      : { widget: new PopupMenu.PopupSeparatorMenuItem(), update() {} };
    row.widget.connect("key-focus-in", () => {
      if (!row.widget.hover) ensureActorVisibleInScrollView(this.#scroller, row.widget);
    });
    this.#list.addMenuItem(row.widget);
    this.#rows.set(line.id, row);
    return row;
  }

  #activate({ id, opens }: Line): void {
    if (opens) {
      this.#turnTo(opens);
    } else {
      this.#button.menu.close();
      this.#onClick(id);
    }
  }
}

function labelledRow({ opens, isBack }: Line, onActivate: () => void): Row {
  const widget = new PopupMenu.PopupMenuItem("");
  const dot = new St.Icon({ style_class: "popup-menu-icon" });
  widget.insert_child_below(dot, widget.label);
  widget.label.x_expand = true;
  if (isBack) widget.insert_child_below(PopupMenu.arrowIcon(St.Side.LEFT), widget.label);
  else if (opens) widget.add_child(PopupMenu.arrowIcon(St.Side.RIGHT));
  // The Shell's own handling would close the menu, also for a row that only turns the page.
  widget.activate = onActivate;
  return {
    widget,
    update({ label, enabled, checked, picture }) {
      const { CHECK, NONE, HIDDEN } = PopupMenu.Ornament;
      widget.label.text = label;
      widget.sensitive = enabled;
      widget.setOrnament(checked === undefined ? HIDDEN : checked ? CHECK : NONE);
      dot.visible = picture !== undefined;
      if (picture) dot.gicon = pictureOf(picture);
    },
  };
}

function pictureOf(png: string): Gio.Icon {
  return new Gio.BytesIcon({ bytes: new GLib.Bytes(GLib.base64_decode(png)) });
}
