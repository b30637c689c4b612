// Notifications through org.freedesktop.Notifications.
import type { MessageBus } from "dbus-native";
import { offerToken } from "../gnome-shell/activation.ts";
import { callExtension, extensionRuns, isGnome } from "../gnome-shell/client.ts";
import { escapeMarkup, followService, listenTo } from "../system/bus.ts";
import { type Channel, type ChannelOptions, CLICK_LABEL, URGENT_MS } from "./channel.ts";

const NAME = "org.freedesktop.Notifications";
const PATH = "/org/freedesktop/Notifications";
/** The reason in NotificationClosed for one whose time has run out. */
const EXPIRED = 1;

export async function openDbus(options: ChannelOptions): Promise<Channel> {
  const { icon, onClick } = options;
  const busKnown = Promise.withResolvers<void>();
  let bus: MessageBus | null = null;
  let stopListening = () => {};
  /** The last notification, while it is on screen or may be in the server's history. */
  let last: { id: number; onScreen: boolean; namesApplication: boolean } | null = null;

  const handlers = {
    ActionInvoked(id: unknown) {
      if (!last || id !== last.id) return;
      // The server is about to close it, and would take a replacement along.
      last.onScreen = false;
      onClick();
    },
    ActivationToken(id: unknown, token: unknown) {
      if (id !== last?.id || !isGnome()) return;
      offerToken({ value: String(token), tookKeyboard: true });
      // Where the extension runs, it raises windows and the token is not needed.
      callExtension("EndStartup", String(token)).catch(() => {});
    },
    NotificationClosed(id: unknown, reason: unknown) {
      if (!last || id !== last.id) return;
      // Plasma keeps an expired notification in its history, where it can still be clicked.
      last = reason === EXPIRED ? { ...last, onScreen: false } : null;
    },
  };

  /** Unlike `call` of system/bus.ts, this starts a server that is installed and does not run. */
  async function ask<T>(member: string, signature?: string, body?: unknown[]): Promise<T> {
    if (!bus) throw new Error("the session bus cannot be reached");
    const server = { destination: NAME, path: PATH, interface: NAME };
    return bus.invoke<T>({ ...server, member, signature, body });
  }

  async function withdraw(): Promise<void> {
    const id = last?.id;
    last = null;
    // Servers that keep no history answer with an error once it has expired.
    if (id) await ask("CloseNotification", "u", [id]).catch(() => {});
  }

  /**
   * GNOME sends a token with the click on a notification that names its application. A token that
   * nobody uses leaves a busy pointer, and no window with the keyboard.
   */
  async function mayNameApplication(): Promise<boolean> {
    if (!isGnome() || (await extensionRuns())) return true;
    return (await options.clickUsesToken?.()) ?? false;
  }

  const stopFollowing = followService(NAME, (current) => {
    // A new server counts from 1 again, so the old id may soon be another program's.
    last = null;
    stopListening();
    bus = current;
    if (bus) stopListening = listenTo(bus, { name: NAME, path: PATH, interface: NAME }, handlers);
    busKnown.resolve();
  });
  await busKnown.promise;

  return {
    async show({ title, body, urgent }) {
      const abilities = await ask<string[]>("GetCapabilities");
      // GNOME shows a line break as a space, which would run the sessions together.
      const lines = isGnome() ? body.replaceAll("\n", " | ") : body;
      const text = abilities.includes("body-markup") ? escapeMarkup(lines) : lines;
      const actions = abilities.includes("actions") ? ["default", CLICK_LABEL] : [];
      const namesApplication = await mayNameApplication();
      // Plasma shows no banner when an entry of its history is replaced, and GNOME keeps the
      // application that a notification named first.
      const canReplace = last?.onScreen && last.namesApplication === namesApplication;
      if (!canReplace) await withdraw();
      const replaces = last?.id ?? 0;
      const hints = {
        // Beckon has a sound switch of its own.
        "suppress-sound": true,
        ...(namesApplication && { "desktop-entry": "beckon" }),
        // The tag lets dunst and mako replace a notification that a killed Beckon left behind.
        // mako 1.6 to 1.11 crashes when it comes together with an id to replace.
        ...(replaces === 0 && { "x-dunst-stack-tag": "beckon" }),
      };
      const lifetime = urgent ? URGENT_MS : -1;
      const notification = ["Beckon", replaces, icon, title, text, actions, hints, lifetime];
      const id = await ask<number>("Notify", "susssasa{sv}i", notification);
      last = { id, onScreen: true, namesApplication };
    },
    withdraw,
    async health() {
      const [server] = await ask<string[]>("GetServerInformation").catch(() => []);
      if (server !== undefined) return { ok: true, detail: `shown by ${server} through D-Bus` };
      return bus
        ? {
            ok: false,
            detail: "No notification server answers",
            remedy: "Start one, such as dunst or mako.",
          }
        : {
            ok: false,
            detail: "The session bus cannot be reached",
            remedy: "Start Beckon inside your desktop session.",
          };
    },
    async stop() {
      stopListening();
      await stopFollowing();
    },
  };
}
