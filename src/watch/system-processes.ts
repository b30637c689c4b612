import type { ProcessTable } from "./processes.ts";

export async function systemProcesses(): Promise<ProcessTable> {
  if (process.platform === "linux") return (await import("./processes-linux.ts")).linuxProcesses();
  if (process.platform === "win32")
    return (await import("./processes-windows.ts")).windowsProcesses();
  return (await import("./processes-macos.ts")).macosProcesses();
}
