import { dlopen } from "bun:ffi";
import { keyCode, maskOf, Taken, type Way } from "./grab.ts";

const BITS = { Alt: 1, Ctrl: 2, Shift: 4, Super: 8 };
const NO_REPEAT = 0x4000;
const F1 = 0x70;
const WM_QUIT = 0x12;

const { PostThreadMessageW } = dlopen("user32.dll", {
  PostThreadMessageW: { args: ["u32", "u32", "u64", "i64"], returns: "i32" },
}).symbols;

/**
 * Windows tells only the thread that took the key, and that thread has to wait for it. It is text,
 * so that a single-file build needs no second entry.
 */
const THREAD = `import { dlopen } from "bun:ffi";
const WM_HOTKEY = 0x312;
const user32 = dlopen("user32.dll", {
  RegisterHotKey: { args: ["u64", "i32", "u32", "u32"], returns: "i32" },
  UnregisterHotKey: { args: ["u64", "i32"], returns: "i32" },
  GetMessageW: { args: ["ptr", "u64", "u32", "u32"], returns: "i32" },
}).symbols;
const kernel32 = dlopen("kernel32.dll", { GetCurrentThreadId: { returns: "u32" } }).symbols;
self.onmessage = ({ data: { modifiers, code } }) => {
  if (user32.RegisterHotKey(0n, 1, modifiers, code)) {
    postMessage(kernel32.GetCurrentThreadId());
    const message = new Uint32Array(12);
    while (user32.GetMessageW(message, 0n, 0, 0) > 0)
      if (message[2] === WM_HOTKEY) postMessage("pressed");
    user32.UnregisterHotKey(0n, 1);
    postMessage("released");
  } else postMessage("taken");
};`;

/** A number is the id of the thread, which now has the key. */
type Report = number | "pressed" | "taken" | "released";

export const windowsKey: Way = {
  grab(key, listener) {
    const address = URL.createObjectURL(new Blob([THREAD], { type: "text/javascript" }));
    const worker = new Worker(address);
    const thread = Promise.withResolvers<number | null>();
    const released = Promise.withResolvers<void>();
    const fail = (error: Error): void => {
      thread.resolve(null);
      released.resolve();
      listener.onFailure(error);
    };
    worker.onerror = ({ message }) => fail(new Error(message));
    worker.onmessage = ({ data }: MessageEvent<Report>) => {
      if (data === "pressed") return listener.onPress();
      if (data === "taken") return fail(new Taken(key));
      if (data === "released") return released.resolve();
      thread.resolve(data);
      listener.onHeld();
    };
    worker.postMessage({ modifiers: maskOf(key, BITS) | NO_REPEAT, code: keyCode(key.name, F1) });
    return async () => {
      const id = await thread.promise;
      if (id && PostThreadMessageW(id, WM_QUIT, 0n, 0n)) await released.promise;
      worker.terminate();
      URL.revokeObjectURL(address);
    };
  },
};
