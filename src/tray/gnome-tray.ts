// The icon and menu through Beckon's own GNOME Shell extension, for a GNOME that has no tray.
import type { MessageBus } from "dbus-native";
import { png } from "../../icons/images.json";
import { dots } from "../../icons/pixmaps.json";
import { callExtension, extensionRemedy } from "../gnome-shell/client.ts";
import { EXTENSION, type MenuItem, MIDDLE_CLICK } from "../gnome-shell/protocol.ts";
import { followService, listenTo } from "../system/bus.ts";
import { messageOf } from "../system/errors.ts";
import type { Backend, BackendOptions } from "./backend.ts";
import { type Entry, isEnabled } from "./menu-entry.ts";
import { panelFault } from "./panel.ts";
import type { MenuCommand } from "./view.ts";

const RETRY_MS = 2000;

export function startGnomeTray({ face, menu, onCommand, onStatus }: BackendOptions): Backend {
  let commands = new Map<string, MenuCommand>();
  /** The last arguments of each method. Null while the extension does not run. */
  let sent: Map<string, string[]> | null = null;
  let stopListening = () => {};
  let retry: Timer | undefined;

  function send(method: string, ...words: string[]): void {
    const record = sent;
    if (!record || Bun.deepEquals(record.get(method), words)) return;
    record.set(method, words);
    callExtension(method, ...words).then(
      () => record === sent && onStatus({ ok: true, detail: "shown by Beckon's GNOME extension" }),
      (error) => record === sent && onRefused(error),
    );
  }

  function onRefused(error: unknown): void {
    const detail = `Beckon's GNOME extension did not take the icon: ${messageOf(error)}`;
    onStatus({ ok: false, detail, remedy: "Run `beckon install`, then log out and in again." });
    // A Shell that is busy, as at login, answers late.
    clearTimeout(retry);
    retry = setTimeout(sendAll, RETRY_MS).unref();
  }

  function sendAll(): void {
    sent = new Map();
    sendFace();
    sendMenu();
  }

  function sendFace(): void {
    send("SetIcon", png[face.icon], face.summary);
  }

  function sendMenu(): void {
    if (!sent) return;
    commands = new Map([[MIDDLE_CLICK, { kind: "next" }]]);
    send("SetMenu", JSON.stringify(itemsOf(menu, "", commands)));
  }

  function onClicked(id: unknown): void {
    const command = commands.get(String(id));
    if (command) onCommand(command);
  }

  function disconnect(): void {
    clearTimeout(retry);
    stopListening();
    sent = null;
  }

  function onExtension(bus: MessageBus | null, running: boolean): void {
    disconnect();
    if (!bus) {
      onStatus(panelFault(false));
    } else if (running) {
      stopListening = listenTo(bus, EXTENSION, { Clicked: onClicked });
      sendAll();
    } else {
      const detail = "Beckon's extension is not running";
      onStatus({ ok: false, detail, remedy: extensionRemedy() });
    }
  }

  const stopFollowing = followService(EXTENSION.name, onExtension);

  return {
    setFace(next) {
      face = next;
      sendFace();
    },
    setMenu(next) {
      menu = next;
      sendMenu();
    },
    async stop() {
      const isShown = sent !== null;
      disconnect();
      await stopFollowing();
      // A failure means that the extension has gone, and the icon with it.
      if (isShown) await callExtension("RemoveIcon").catch(() => {});
    },
  };
}

/** Translates the menu, and notes in `commands` what a click on each item means. */
function itemsOf(entries: Entry[], parent: string, commands: Map<string, MenuCommand>): MenuItem[] {
  return entries.map((entry) => {
    const { key, label, checked, dot, children, command } = entry;
    const id = `${parent}\n${key}`;
    const enabled = isEnabled(entry);
    if (command && enabled) commands.set(id, command);
    return {
      id,
      label,
      enabled,
      checked,
      picture: dot && dots[dot],
      children: children && itemsOf(children, id, commands),
    };
  });
}
