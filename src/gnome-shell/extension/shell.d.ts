// The part of GNOME Shell's interface that the extension uses. The complete declarations,
// @girs/gnome-shell, are 240 MB.

declare const global: { display: import("gi://Meta").default.Display };

declare module "gi://GLib" {
  namespace GLib {
    class Variant {
      constructor(signature: "(s)", value: [string]);
      get_child_value(index: number): Variant;
      get_strv(): string[];
    }
    class Bytes {
      constructor(data: Uint8Array);
    }
    function base64_decode(text: string): Uint8Array;
  }
  export default GLib;
}

declare module "gi://Gio" {
  import type GLib from "gi://GLib";

  namespace Gio {
    enum BusNameOwnerFlags {
      NONE,
    }
    enum BusNameWatcherFlags {
      NONE,
    }
    enum DBusCallFlags {
      NONE,
    }
    class Icon {}
    class AsyncResult {}
    class BytesIcon extends Icon {
      constructor(properties: { bytes: GLib.Bytes });
    }
    interface DBusConnection {
      call(
        name: string,
        path: string,
        iface: string,
        method: string,
        body: GLib.Variant,
        replyType: null,
        flags: DBusCallFlags,
        timeoutMs: number,
        cancellable: null,
        done: (source: DBusConnection, result: AsyncResult) => void,
      ): void;
      call_finish(result: AsyncResult): GLib.Variant;
      emit_signal(
        destination: string,
        path: string,
        iface: string,
        signal: string,
        body: GLib.Variant | null,
      ): boolean;
      own_name(name: string, flags: BusNameOwnerFlags, onAcquired: null, onLost: null): number;
      unown_name(id: number): void;
      watch_name(
        name: string,
        flags: BusNameWatcherFlags,
        onAppeared: null,
        onVanished: () => void,
      ): number;
      unwatch_name(id: number): void;
    }
    interface DBusMethodInvocation {
      get_sender(): string;
      return_value(body: GLib.Variant | null): void;
      return_dbus_error(name: string, message: string): void;
    }
    class DBusExportedObject {
      static wrapJSObject(xml: string, handlers: object): DBusExportedObject;
      export(connection: DBusConnection, path: string): void;
      unexport(): void;
    }
    const DBus: { session: DBusConnection };
  }
  export default Gio;
}

declare module "gi://Clutter" {
  namespace Clutter {
    const BUTTON_MIDDLE: number;
    const EVENT_PROPAGATE: boolean;
    const EVENT_STOP: boolean;
    enum EventType {
      BUTTON_PRESS,
    }
    interface Event {
      type(): EventType;
      get_button(): number;
    }
    class Actor {
      visible: boolean;
      x_expand: boolean;
      add_child(child: Actor): void;
      insert_child_below(child: Actor, sibling: Actor): void;
      has_key_focus(): boolean;
      grab_key_focus(): void;
      connect(signal: "event", handler: (actor: Actor, event: Event) => boolean): number;
      connect(signal: "key-focus-in", handler: () => void): number;
      destroy(): void;
    }
  }
  export default Clutter;
}

declare module "gi://St" {
  import type Clutter from "gi://Clutter";
  import type Gio from "gi://Gio";

  namespace St {
    enum PolicyType {
      NEVER,
    }
    enum Side {
      LEFT,
      RIGHT,
    }
    class Widget extends Clutter.Actor {
      accessible_name: string;
      hover: boolean;
    }
    class Icon extends Widget {
      constructor(properties: { style_class: string; icon_size?: number });
      gicon: Gio.Icon;
    }
    class Label extends Widget {
      text: string;
    }
    class ScrollView extends Widget {
      constructor(properties: { hscrollbar_policy: PolicyType });
      readonly vadjustment: { value: number };
      set_child(child: Widget): void;
    }
  }
  export default St;
}

declare module "gi://Meta" {
  namespace Meta {
    enum WindowType {
      NORMAL,
    }
    enum KeyBindingAction {
      NONE,
    }
    enum KeyBindingFlags {
      IGNORE_AUTOREPEAT,
    }
    function external_binding_name_for_action(action: number): string;
    interface Window {
      get_id(): number;
      get_pid(): number;
      get_title(): string | null;
      get_wm_class(): string | null;
      get_window_type(): WindowType;
    }
    interface Display {
      readonly focus_window: Window | null;
      grab_accelerator(accelerator: string, flags: KeyBindingFlags): number;
      ungrab_accelerator(action: number): boolean;
      connect(
        signal: "accelerator-activated",
        handler: (display: Display, action: number) => void,
      ): number;
      disconnect(handler: number): void;
      list_all_windows(): Window[];
      focus_default_window(timestamp: number): void;
      get_current_time_roundtrip(): number;
    }
    interface StartupSequence {
      get_id(): string;
      complete(): void;
    }
  }
  export default Meta;
}

declare module "gi://Shell" {
  import type Meta from "gi://Meta";

  namespace Shell {
    enum ActionMode {
      NONE,
      NORMAL,
      OVERVIEW,
    }
    interface App {
      get_app_info(): { get_categories(): string | null } | null;
    }
    class WindowTracker {
      static get_default(): WindowTracker;
      get_window_app(window: Meta.Window): App | null;
      get_startup_sequences(): Meta.StartupSequence[];
    }
  }
  export default Shell;
}

declare module "resource:///org/gnome/shell/extensions/extension.js" {
  export class Extension {}
}

declare module "resource:///org/gnome/shell/misc/animationUtils.js" {
  import type St from "gi://St";
  export function ensureActorVisibleInScrollView(view: St.ScrollView, actor: St.Widget): void;
}

declare module "resource:///org/gnome/shell/ui/main.js" {
  import type Meta from "gi://Meta";
  import type { Button } from "resource:///org/gnome/shell/ui/panelMenu.js";
  export const overview: { readonly visible: boolean };
  export const wm: { allowKeybinding(name: string, modes: number): void };
  export const panel: { addToStatusArea(role: string, button: Button): Button };
  export function activateWindow(window: Meta.Window): void;
}

declare module "resource:///org/gnome/shell/ui/panelMenu.js" {
  import St from "gi://St";
  import type { PopupMenu } from "resource:///org/gnome/shell/ui/popupMenu.js";
  export class Button extends St.Widget {
    constructor(menuAlignment: number, name: string);
    menu: PopupMenu;
  }
}

declare module "resource:///org/gnome/shell/ui/popupMenu.js" {
  import St from "gi://St";
  export enum Ornament {
    NONE,
    CHECK,
    HIDDEN,
  }
  export function arrowIcon(side: St.Side): St.Icon;
  export class PopupBaseMenuItem extends St.Widget {
    sensitive: boolean;
    activate(): void;
    setOrnament(ornament: Ornament): void;
  }
  export class PopupSeparatorMenuItem extends PopupBaseMenuItem {}
  export class PopupMenuItem extends PopupBaseMenuItem {
    constructor(text: string);
    label: St.Label;
  }
  export class PopupMenuSection {
    box: St.Widget;
    addMenuItem(item: PopupBaseMenuItem): void;
    moveMenuItem(item: PopupBaseMenuItem, position: number): void;
    destroy(): void;
  }
  export class PopupMenu {
    actor: St.Widget;
    box: St.Widget;
    isOpen: boolean;
    close(): void;
    connect(
      signal: "open-state-changed",
      handler: (menu: PopupMenu, isOpen: boolean) => void,
    ): number;
  }
}
