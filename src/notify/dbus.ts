// Notifications through org.freedesktop.Notifications.
import type { MessageBus } from "dbus-native";
import { escapeMarkup, followService } from "../system/bus.ts";
import { type Channel, type ChannelOptions, CLICK_LABEL, URGENT_MS } from "./channel.ts";

const NAME = "org.freedesktop.Notifications";
export const SERVER = {
  destination: NAME,
  path: "/org/freedesktop/Notifications",
  interface: NAME,
};

const HINTS = {
  "desktop-entry": "beckon",
  // Beckon has a sound switch of its own.
  "suppress-sound": true,
  // Lets dunst and mako replace a notification that a killed Beckon left behind.
  "x-dunst-stack-tag": "beckon",
};

export async function openDbus({ icon, onClick }: ChannelOptions): Promise<Channel> {
  const busKnown = Promise.withResolvers<void>();
  let bus: MessageBus | null = null;
  let stopListening = () => {};
  /** The notification on screen, or 0. */
  let id = 0;

  function listen(connection: MessageBus): () => void {
    const rule = `type='signal',sender='${NAME}',interface='${NAME}'`;
    const [invoked = "", closed = ""] = ["ActionInvoked", "NotificationClosed"].map((name) =>
      connection.mangle(SERVER.path, NAME, name),
    );
    const onInvoked = ([which]: number[]) => which === id && onClick();
    const onClosed = ([which]: number[]) => {
      if (which === id) id = 0;
    };
    if (!connection.matchRules.has(rule)) connection.addMatch(rule);
    connection.signals.on(invoked, onInvoked).on(closed, onClosed);
    return () => void connection.signals.off(invoked, onInvoked).off(closed, onClosed);
  }

  async function call<T>(member: string, signature?: string, body?: unknown[]): Promise<T> {
    if (!bus) throw new Error("the session bus cannot be reached");
    return bus.invoke<T>({ ...SERVER, member, signature, body });
  }

  const stopFollowing = followService(NAME, (current) => {
    // A new server counts from 1 again, so the old id may soon be another program's.
    id = 0;
    stopListening();
    bus = current;
    if (bus) stopListening = listen(bus);
    busKnown.resolve();
  });
  await busKnown.promise;

  return {
    async show({ title, body, urgent }) {
      const abilities = await call<string[]>("GetCapabilities");
      const text = abilities.includes("body-markup") ? escapeMarkup(body) : body;
      const actions = abilities.includes("actions") ? ["default", CLICK_LABEL] : [];
      const notification = [
        "Beckon",
        id,
        icon,
        title,
        text,
        actions,
        HINTS,
        urgent ? URGENT_MS : -1,
      ];
      id = await call<number>("Notify", "susssasa{sv}i", notification);
    },
    async withdraw() {
      const last = id;
      id = 0;
      // Servers answer with an error when it has just expired.
      if (last) await call("CloseNotification", "u", [last]).catch(() => {});
    },
    async health() {
      const [server] = await call<string[]>("GetServerInformation").catch(() => []);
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
