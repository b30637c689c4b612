// The global key, in the menu-bar process. Carbon's hot keys need no permission.
import { dlopen, JSCallback } from "bun:ffi";
import type { CarbonKey } from "./protocol.ts";

const CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon";
/** The class "keyb", and its kind for the press of a hot key. */
const PRESS = new Uint32Array([0x6b65_7962, 5]);
/** The signature "bckn" and the number 1: a structure of two u32, which travels as one u64. */
const KEY_ID = 0x1_6263_6b6en;
const UNIMPLEMENTED = -4;

/** Gives a function that takes a key in place of the last, and returns macOS's status: 0 is good. */
export function hotKeyTaker(onPress: () => void): (key: CarbonKey | null) => number {
  let carbon: ReturnType<typeof open> | undefined;
  const held = new BigUint64Array(1);
  return (key) => {
    try {
      carbon ??= open(onPress);
    } catch {
      // The icon must outlive a key that cannot be had.
      return UNIMPLEMENTED;
    }
    if (held[0]) carbon.UnregisterEventHotKey(held[0]);
    held[0] = 0n;
    if (!key) return 0;
    const { status, target } = carbon;
    return status || carbon.RegisterEventHotKey(key.code, key.modifiers, KEY_ID, target, 0, held);
  };
}

function open(onPress: () => void) {
  const { symbols } = dlopen(CARBON, {
    GetApplicationEventTarget: { args: [], returns: "u64" },
    InstallEventHandler: { args: ["u64", "ptr", "u64", "ptr", "ptr", "ptr"], returns: "i32" },
    RegisterEventHotKey: { args: ["u32", "u32", "u64", "u64", "u32", "ptr"], returns: "i32" },
    UnregisterEventHotKey: { args: ["u64"], returns: "i32" },
  });
  const handle = (): number => {
    onPress();
    return 0;
  };
  const handler = new JSCallback(handle, { args: ["u64", "u64", "u64"], returns: "i32" });
  const target = symbols.GetApplicationEventTarget();
  const status = symbols.InstallEventHandler(target, handler.ptr, 1n, PRESS, null, null);
  // The handler is kept, so that it is never collected.
  return { ...symbols, handler, target, status };
}
