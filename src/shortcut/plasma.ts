// Plasma keeps each program's keys, and lets the user change them in System Settings.
import type { MessageBus } from "dbus-native";
import { call, followService, listenTo } from "../system/bus.ts";
import { newQueue } from "../system/queue.ts";
import { keyCode, maskOf, PURPOSE, Taken, type Way } from "./grab.ts";

const KEYS = {
  name: "org.kde.kglobalaccel",
  path: "/kglobalaccel",
  interface: "org.kde.KGlobalAccel",
};
const COMPONENT = "beckon";
const BITS = { Shift: 0x0200_0000, Ctrl: 0x0400_0000, Alt: 0x0800_0000, Super: 0x1000_0000 };
const F1 = 0x0100_0030;
const MAKE_LIVE = 2;

export const plasmaKey: Way = {
  grab(key, listener) {
    // The id names the key: a change in System Settings lasts until Beckon's own setting changes.
    const id = `next ${key.text}`;
    const action = [COMPONENT, id, "Beckon", PURPOSE];
    // Plasma reads four keys of a sequence, however many it is sent.
    const sequence = [[maskOf(key, BITS) | keyCode(key.name, F1), 0, 0, 0]];
    const queue = newQueue();
    let stopListening = () => {};

    async function take(bus: MessageBus): Promise<void> {
      stopListening();
      const ids = await actionIds();
      await unregister(ids.filter((other) => other !== id));
      const isFree =
        ids.includes(id) ||
        (await call(KEYS, "globalShortcutAvailable", "(ai)s", sequence, COMPONENT));
      if (!isFree) throw new Taken(key);
      await call(KEYS, "doRegister", "as", action);
      const given = await call(KEYS, "setShortcutKeys", "asa(ai)u", action, [sequence], MAKE_LIVE);
      const path = String(await call(KEYS, "getComponent", "s", COMPONENT));
      const component = { ...KEYS, path, interface: "org.kde.kglobalaccel.Component" };
      stopListening = listenTo(bus, component, { globalShortcutPressed: listener.onPress });
      const isAsAsked = Bun.deepEquals(given, [sequence]);
      listener.onHeld(isAsAsked ? key.text : "the key chosen in System Settings");
    }

    const stopFollowing = followService(KEYS.name, (bus, running) => {
      if (bus && running) queue(() => take(bus)).catch(listener.onFailure);
      else listener.onWaiting("Plasma's service for shortcuts is not running");
    });
    return async () => {
      await stopFollowing();
      await queue(() => stopListening());
      await call(KEYS, "setInactive", "as", action);
    };
  },
  forget: async () => unregister(await actionIds()),
};

async function actionIds(): Promise<string[]> {
  const actions = await call(KEYS, "allActionsForComponent", "as", [COMPONENT, "", "", ""]);
  return (actions as [string, string][]).map(([, id]) => id);
}

async function unregister(ids: string[]): Promise<void> {
  for (const id of ids) await call(KEYS, "unregister", "ss", COMPONENT, id);
}
