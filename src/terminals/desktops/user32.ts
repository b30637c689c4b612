import { dlopen } from "bun:ffi";

// A handle is no address, so it travels as u64.
export const user32 = {
  ...dlopen("user32.dll", {
    FindWindowExW: { args: ["u64", "u64", "ptr", "ptr"], returns: "u64" },
    GetWindow: { args: ["u64", "u32"], returns: "u64" },
    GetForegroundWindow: { args: [], returns: "u64" },
    GetWindowThreadProcessId: { args: ["u64", "ptr"], returns: "u32" },
    GetWindowTextW: { args: ["u64", "ptr", "i32"], returns: "i32" },
    GetClassNameW: { args: ["u64", "ptr", "i32"], returns: "i32" },
    IsWindowVisible: { args: ["u64"], returns: "i32" },
    IsIconic: { args: ["u64"], returns: "i32" },
    ShowWindowAsync: { args: ["u64", "i32"], returns: "i32" },
    SetForegroundWindow: { args: ["u64"], returns: "i32" },
    AttachThreadInput: { args: ["u32", "u32", "i32"], returns: "i32" },
    GetLastInputInfo: { args: ["ptr"], returns: "i32" },
  }).symbols,
  ...dlopen("kernel32.dll", {
    GetCurrentThreadId: { args: [], returns: "u32" },
    GetTickCount: { args: [], returns: "u32" },
  }).symbols,
};

export type User32 = typeof user32;
