import { dlopen } from "bun:ffi";

// A handle is no address, so it travels as u64.
const user32 = dlopen("user32.dll", {
  FindWindowExW: { args: ["u64", "u64", "ptr", "ptr"], returns: "u64" },
  GetWindowThreadProcessId: { args: ["u64", "ptr"], returns: "u32" },
  IsWindowVisible: { args: ["u64"], returns: "i32" },
}).symbols;

/** The class of the window that Windows makes for each open menu. */
const MENU_CLASS = Buffer.from("#32768\0", "utf16le");

export function hasOpenMenu(pid: number): boolean {
  const owner = new Uint32Array(1);
  const menuAfter = (window: bigint) => user32.FindWindowExW(0n, window, MENU_CLASS, null);
  for (let window = menuAfter(0n); window !== 0n; window = menuAfter(window)) {
    user32.GetWindowThreadProcessId(window, owner);
    if (owner[0] === pid && user32.IsWindowVisible(window)) return true;
  }
  return false;
}
