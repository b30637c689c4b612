import type { KeyEvent } from "x11";
import { Failure } from "../system/errors.ts";
import { newQueue } from "../system/queue.ts";
import { XConnection } from "../terminals/desktops/x11-connection.ts";
import { keyCode, maskOf, symbolOf, Taken, type Way } from "./grab.ts";

const BITS = { Shift: 1, Ctrl: 4, Alt: 8, Super: 64 };
const CAPS_LOCK = 2;
const NUM_LOCK = 16;
/** To X11, a key with a lock switched on is another key. */
const LOCKS = [0, CAPS_LOCK, NUM_LOCK, CAPS_LOCK | NUM_LOCK];
const F1 = 0xffbe;
const ANY_KEY = 0;
const ANY_MODIFIER = 0x8000;
const ASYNCHRONOUS = 1;
const BAD_ACCESS = 10;

export const x11Key: Way = {
  grab(key, listener) {
    const x = new XConnection(process.env.DISPLAY ?? "");
    const { client } = x;
    const queue = newQueue();
    let grabbed: number | undefined;
    let isRefused = false;
    let releasedAt: number | undefined;

    /** A grab has no reply, so its error is known once a later request is answered. */
    const roundTrip = () => x.ask((done) => client.GetInputFocus(done));

    async function letGo(): Promise<void> {
      client.UngrabKey(await x.root, ANY_KEY, ANY_MODIFIER);
      grabbed = undefined;
      await roundTrip();
    }

    async function take(): Promise<void> {
      const root = await x.root;
      const place = await placeOf(x, keyCode(symbolOf(key), F1));
      if (place && place === grabbed) return;
      await letGo();
      if (!place)
        throw new Failure(`The keyboard's layout has no ${key.name}`, "Choose another key.");
      isRefused = false;
      for (const locks of LOCKS)
        client.GrabKey(root, 0, maskOf(key, BITS) | locks, place, ASYNCHRONOUS, ASYNCHRONOUS);
      await roundTrip();
      if (isRefused) {
        await letGo();
        throw new Taken(key);
      }
      grabbed = place;
      listener.onHeld();
    }

    const follow = () => void queue(take).catch(listener.onFailure);
    client.on("error", ({ error }: { error?: number }) => {
      isRefused ||= error === BAD_ACCESS;
    });
    client.on("event", ({ name, time }: KeyEvent) => {
      if (name === "MappingNotify") follow();
      if (name === "KeyRelease") releasedAt = time;
      // A key that is held down repeats as a release and a press at one time.
      if (name === "KeyPress" && time !== releasedAt) listener.onPress();
    });
    follow();
    return () => {
      client.removeAllListeners("event");
      return queue(letGo).finally(() => client.terminate());
    };
  },
};

/** The number of the key that bears a symbol, by preference as its first. */
async function placeOf(x: XConnection, symbol: number): Promise<number | undefined> {
  const { min_keycode: first, max_keycode: last } = x.client.display;
  const keys =
    (await x.ask<number[][]>((done) =>
      x.client.GetKeyboardMapping(first, last - first + 1, done),
    )) ?? [];
  const bearer =
    keys.find(([plain]) => plain === symbol) ?? keys.find((symbols) => symbols.includes(symbol));
  return bearer && first + keys.indexOf(bearer);
}
