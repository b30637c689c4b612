import { platform } from "../../platform/current.ts";
import type { Desktop, Window } from "./desktop.ts";
import type { User32 } from "./user32.ts";

const GW_OWNER = 4;
const SW_RESTORE = 9;
const MAX_WINDOWS = 10_000;

/** Calls the system directly: a PowerShell for each question would take most of a second. */
export const windows: Desktop = {
  name: "Windows",
  detect: () => platform.name === "windows",
  async windows() {
    const api = await load();
    const all: ReturnType<typeof describe>[] = [];
    const next = (after: bigint) => api.FindWindowExW(0n, after, null, null);
    for (let handle = next(0n); handle && all.length < MAX_WINDOWS; handle = next(handle))
      all.push(describe(api, handle));
    // Each tab of Windows Terminal has a hidden window, which belongs to its shell and is owned
    // by the real window.
    const tabs = all.filter(({ app }) => app === "PseudoConsoleWindow");
    const front = api.GetForegroundWindow();
    return all
      .filter(({ handle, owner }) => !owner && api.IsWindowVisible(handle))
      .map(({ handle, pid, app }): Window => {
        const consoles =
          app === "ConsoleWindowClass"
            ? [pid]
            : tabs.filter(({ owner }) => owner === handle).map((tab) => tab.pid);
        const title = wide((buffer, size) => api.GetWindowTextW(handle, buffer, size));
        return {
          id: `${handle}`,
          pid,
          app,
          title,
          front: handle === front,
          consoles: consoles.length > 0 ? consoles : undefined,
        };
      })
      .filter(({ title }) => title);
  },
  async raise({ id }) {
    const api = await load();
    const handle = BigInt(id);
    if (api.IsIconic(handle)) api.ShowWindowAsync(handle, SW_RESTORE);
    if (api.SetForegroundWindow(handle)) return;
    // Only the thread that has the input may give it away. The usual way round, a made-up Alt
    // key, would type into a window.
    const holder = api.GetWindowThreadProcessId(api.GetForegroundWindow(), null);
    api.AttachThreadInput(api.GetCurrentThreadId(), holder, 1);
    api.SetForegroundWindow(handle);
    api.AttachThreadInput(api.GetCurrentThreadId(), holder, 0);
  },
  async idleMs() {
    const api = await load();
    const last = new Uint32Array([8, 0]);
    return api.GetLastInputInfo(last)
      ? (api.GetTickCount() - (last[1] ?? 0)) >>> 0
      : Number.POSITIVE_INFINITY;
  },
};

async function load(): Promise<User32> {
  return (await import("./user32.ts")).user32;
}

function describe(api: User32, handle: bigint) {
  const pid = new Uint32Array(1);
  api.GetWindowThreadProcessId(handle, pid);
  const app = wide((buffer, size) => api.GetClassNameW(handle, buffer, size));
  return { handle, pid: pid[0] ?? 0, app, owner: api.GetWindow(handle, GW_OWNER) };
}

function wide(fill: (buffer: Buffer, letters: number) => number): string {
  const buffer = Buffer.alloc(512);
  return buffer.toString("utf16le", 0, 2 * fill(buffer, buffer.length / 2));
}
