// Reads and sets the title of another process's console. For that a process must leave its own
// console, so this runs only in a child of the watcher.
import { dlopen } from "bun:ffi";

const kernel32 = dlopen("kernel32.dll", {
  FreeConsole: { args: [], returns: "i32" },
  AttachConsole: { args: ["u32"], returns: "i32" },
  GetConsoleTitleW: { args: ["ptr", "u32"], returns: "u32" },
  SetConsoleTitleW: { args: ["ptr"], returns: "i32" },
}).symbols;

/** A working agent writes its title several times a second. */
const REMARK_MS = 25;

export function titleOfConsole(pid: number): string | null {
  return attach(pid) ? readTitle() : null;
}

/** Keeps `marker` as the title until `done`, then puts back the latest of the console's own. */
export async function markConsole(pid: number, marker: string, done: Promise<unknown>) {
  if (!attach(pid)) return;
  let own = readTitle();
  const show = (title?: string): void => {
    const now = readTitle();
    if (now !== marker) own = now;
    kernel32.SetConsoleTitleW(Buffer.from(`${title ?? own}\0`, "utf16le"));
  };
  show(marker);
  const timer = setInterval(show, REMARK_MS, marker);
  await done.finally(() => {
    clearInterval(timer);
    show();
  });
}

function attach(pid: number): boolean {
  kernel32.FreeConsole();
  return kernel32.AttachConsole(pid) !== 0;
}

function readTitle(): string {
  const buffer = Buffer.alloc(4096);
  kernel32.GetConsoleTitleW(buffer, buffer.length / 2);
  return buffer.toString("utf16le").replace(/\0.*/s, "");
}
