import { dlopen } from "bun:ffi";

// A handle is no address, so it travels as i64; an invalid one is -1.
export const kernel32 = {
  ...dlopen("kernel32.dll", {
    CreateToolhelp32Snapshot: { args: ["u32", "u32"], returns: "i64" },
    Process32FirstW: { args: ["i64", "ptr"], returns: "i32" },
    Process32NextW: { args: ["i64", "ptr"], returns: "i32" },
    OpenProcess: { args: ["u32", "i32", "u32"], returns: "i64" },
    GetProcessTimes: { args: ["i64", "ptr", "ptr", "ptr", "ptr"], returns: "i32" },
    ReadProcessMemory: { args: ["i64", "u64", "ptr", "u64", "ptr"], returns: "i32" },
    CloseHandle: { args: ["i64"], returns: "i32" },
  }).symbols,
  ...dlopen("ntdll.dll", {
    NtQueryInformationProcess: { args: ["i64", "u32", "ptr", "u32", "ptr"], returns: "i32" },
  }).symbols,
};

export type Kernel32 = typeof kernel32;
