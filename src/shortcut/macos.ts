// A hot key needs a run loop, so the menu-bar process takes it.
import { hotKey } from "../tray/appkit/hot-key.ts";
import { maskOf, Taken, type Way } from "./grab.ts";

const BITS = { Super: 256, Shift: 512, Alt: 2048, Ctrl: 4096 };
/** macOS numbers the keys by their place. These are an American keyboard's, from 0 up. */
const PLACES = "ASDFHGZXCV BQWERYT123465 97 80 OU IP LJ K    NM";
const F1_TO_F12 = [122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111];
const ALREADY_TAKEN = -9878;

export const macosKey: Way = {
  grab(key, listener) {
    const { name } = key;
    const code = name.length === 1 ? PLACES.indexOf(name) : F1_TO_F12[Number(name.slice(1)) - 1];
    listener.onWaiting("it needs Beckon's own menu-bar item");
    hotKey.on("pressed", listener.onPress).on("answered", (status) => {
      if (status === 0) listener.onHeld();
      else if (status === ALREADY_TAKEN) listener.onFailure(new Taken(key));
      else listener.onFailure(new Error(`macOS refused ${key.text} (error ${status})`));
    });
    hotKey.want({ code: code ?? -1, modifiers: maskOf(key, BITS) });
    return async () => {
      hotKey.removeAllListeners("pressed").removeAllListeners("answered").want(null);
    };
  },
};
