// Runs inside GNOME Shell. It lends Beckon a place in the top bar, a key and the Shell's list of
// windows, and knows nothing about agents.
import Gio from "gi://Gio";
import GLib from "gi://GLib";
import { Extension } from "resource:///org/gnome/shell/extensions/extension.js";
import { CLIENT_NAME, EXTENSION, INTERFACE_XML } from "../protocol.ts";
import { Indicator } from "./indicator.ts";
import { grabKey } from "./key.ts";
import { activate, endStartup, listWindows } from "./windows.ts";

type Method = (sender: string, ...words: string[]) => unknown;

export default class BeckonExtension extends Extension {
  /** By the bus name of the Beckon that shows it. */
  readonly #icons = new Map<string, { indicator: Indicator; watch: number }>();
  /** How to give back the key of each Beckon that has one. */
  readonly #keys = new Map<string, () => void>();
  #service: { exported: Gio.DBusExportedObject; ownership: number } | undefined;

  enable(): void {
    const methods: Record<string, Method> = {
      SetIcon: (sender, png, description) => this.#indicatorOf(sender).setIcon(png, description),
      SetMenu: (sender, items) => this.#indicatorOf(sender).setMenu(JSON.parse(items)),
      RemoveIcon: (sender) => this.#removeIcon(sender),
      GrabKey: (sender, accelerator) => this.#grabKey(sender, accelerator),
      UngrabKey: (sender) => this.#keys.get(sender)?.(),
      ListWindows: () => listWindows(),
      Activate: (_, id) => activate(id),
      EndStartup: (_, token) => endStartup(token),
    };
    // GJS hands a call's invocation, and with it the sender, only to a method named like this.
    const handlers = Object.entries(methods).map(([name, method]) => [
      `${name}Async`,
      (words: string[], invocation: Gio.DBusMethodInvocation) =>
        this.#answer(method, words, invocation),
    ]);
    const exported = Gio.DBusExportedObject.wrapJSObject(
      INTERFACE_XML,
      Object.fromEntries(handlers),
    );
    exported.export(Gio.DBus.session, EXTENSION.path);
    const ownership = Gio.DBus.session.own_name(
      EXTENSION.name,
      Gio.BusNameOwnerFlags.NONE,
      null,
      null,
    );
    this.#service = { exported, ownership };
  }

  disable(): void {
    if (!this.#service) return;
    Gio.DBus.session.unown_name(this.#service.ownership);
    this.#service.exported.unexport();
    this.#service = undefined;
    for (const sender of this.#icons.keys()) this.#removeIcon(sender);
    for (const giveBack of this.#keys.values()) giveBack();
  }

  async #answer(
    method: Method,
    words: string[],
    invocation: Gio.DBusMethodInvocation,
  ): Promise<void> {
    const sender = invocation.get_sender();
    const isBeckon = (await clients()).includes(sender);
    // The extension can have been disabled while the bus was asked.
    if (!isBeckon || !this.#service) {
      invocation.return_dbus_error("org.freedesktop.DBus.Error.AccessDenied", "Only for Beckon");
      return;
    }
    try {
      const result = method(sender, ...words);
      const reply = result === undefined ? null : new GLib.Variant("(s)", [JSON.stringify(result)]);
      invocation.return_value(reply);
    } catch (error) {
      invocation.return_dbus_error("org.freedesktop.DBus.Error.Failed", String(error));
    }
  }

  #indicatorOf(sender: string): Indicator {
    const known = this.#icons.get(sender);
    if (known) return known.indicator;
    const indicator = new Indicator(`beckon${sender}`, (id) => {
      const body = new GLib.Variant("(s)", [id]);
      Gio.DBus.session.emit_signal(sender, EXTENSION.path, EXTENSION.interface, "Clicked", body);
    });
    // A Beckon that was killed must not leave its last count on the screen.
    const watch = Gio.DBus.session.watch_name(sender, Gio.BusNameWatcherFlags.NONE, null, () =>
      this.#removeIcon(sender),
    );
    this.#icons.set(sender, { indicator, watch });
    return indicator;
  }

  #grabKey(sender: string, accelerator: string): boolean {
    const bus = Gio.DBus.session;
    this.#keys.get(sender)?.();
    const ungrab = grabKey(accelerator, () =>
      bus.emit_signal(sender, EXTENSION.path, EXTENSION.interface, "Pressed", null),
    );
    if (!ungrab) return false;
    const giveBack = (): void => {
      this.#keys.delete(sender);
      bus.unwatch_name(watch);
      ungrab();
    };
    const watch = bus.watch_name(sender, Gio.BusNameWatcherFlags.NONE, null, giveBack);
    this.#keys.set(sender, giveBack);
    return true;
  }

  #removeIcon(sender: string): void {
    const icon = this.#icons.get(sender);
    if (!icon) return;
    this.#icons.delete(sender);
    Gio.DBus.session.unwatch_name(icon.watch);
    icon.indicator.destroy();
  }
}

/** The connections that own CLIENT_NAME or wait for it. */
function clients(): Promise<string[]> {
  const daemon = "org.freedesktop.DBus";
  return new Promise((resolve) => {
    Gio.DBus.session.call(
      daemon,
      "/org/freedesktop/DBus",
      daemon,
      "ListQueuedOwners",
      new GLib.Variant("(s)", [CLIENT_NAME]),
      null,
      Gio.DBusCallFlags.NONE,
      -1,
      null,
      (_, result) => {
        try {
          resolve(Gio.DBus.session.call_finish(result).get_child_value(0).get_strv());
        } catch {
          // The bus answers with an error when nobody has the name.
          resolve([]);
        }
      },
    );
  });
}
