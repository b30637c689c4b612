// One run of systray2's helper program, with the library's traps taken out.
import type { ChildProcess } from "node:child_process";
import { join } from "node:path";
import systray2, { type Action, type Menu } from "systray2";
import { version } from "systray2/package.json";
import { plain } from "../sessions/words.ts";
import { parseJson } from "../system/encoding.ts";
import { messageOf } from "../system/errors.ts";
import { unpack } from "../system/unpack.ts";

export interface Helper {
  /** Only after `onReady`. */
  send(action: Action): void;
  /** No event comes after this. */
  stop(): Promise<void>;
}

export interface HelperEvents {
  onReady(): void;
  /** `id` counts the items from 1, depth first. `title` is what the helper was showing there. */
  onClick(id: number, title: string): void;
  onEnd(cause: string): void;
}

const EXIT_LIMIT_MS = 1000;

// The class itself under `bun run`, but the whole module once compiled.
const SysTray = (systray2 as unknown as { default?: typeof systray2 }).default ?? systray2;

export function startHelper(home: string, menu: Menu, events: HelperEvents): Helper {
  const spawned = Promise.withResolvers<ChildProcess | null>();
  const ended = Promise.withResolvers<void>();
  let listener: HelperEvents | null = events;
  let tray: InstanceType<typeof SysTray> | undefined;
  let sent: Promise<unknown> = Promise.resolve();
  let complaint = "";

  function end(cause: string): void {
    listener?.onEnd(cause);
    listener = null;
    spawned.resolve(null);
    ended.resolve();
  }

  class GuardedTray extends SysTray {
    /** Called by the library after the spawn. Its own readers throw on the "Quit" that the helper prints at a signal. */
    override onReady(sendMenu: () => void): this {
      const child = this.process;
      const exited = () =>
        end(complaint || `it ended with ${child.signalCode ?? `code ${child.exitCode}`}`);
      this._rl.on("line", (line) => {
        const { type, __id: id, item } = Object(parseJson(line));
        if (type === "ready") sendMenu();
        if (type === "clicked") listener?.onClick(id, item?.title);
      });
      child.stdin?.on("error", () => {});
      child.stderr?.on("data", (chunk: Buffer) => {
        complaint = plain(chunk.toString().replaceAll(this.binPath, "helper"), 200);
      });
      // The library gives no sign of a helper that ends before it is ready.
      if (child.exitCode === null && child.signalCode === null) child.once("close", exited);
      else setTimeout(exited, 100);
      spawned.resolve(child);
      return this;
    }
  }

  async function start(): Promise<void> {
    const copyDir = join(home, "helpers");
    const [name, file] = await program();
    // With a copy in place the library runs that one, and never a ./traybin of the folder that Beckon was started in.
    unpack(file.default, join(copyDir, version, name));
    tray = new GuardedTray({ menu, copyDir });
    await tray.ready();
    complaint = "";
    listener?.onReady();
  }

  /** One at a time: the library first asks the disk whether an icon is a path, so a newer count could overtake an older one. */
  function send(action: Action): void {
    sent = sent.then(() => tray?.sendAction(action)).catch((error) => end(messageOf(error)));
  }

  start().catch((error) => end(messageOf(error)));
  return {
    send,
    async stop() {
      listener = null;
      const child = await spawned.promise;
      // Asked first, since a killed helper leaves its icon file behind, and on Windows a dead icon.
      if (child) send({ type: "exit" });
      const timer = setTimeout(() => child?.kill("SIGKILL"), EXIT_LIMIT_MS);
      await ended.promise;
      clearTimeout(timer);
    },
  };
}

/** One branch for each platform, so that a build carries only its own program. */
async function program(): Promise<[name: string, file: { default: string }]> {
  if (process.platform === "darwin") {
    return [
      "tray_darwin_release",
      await import("systray2/traybin/tray_darwin_release", { with: { type: "file" } }),
    ];
  } else if (process.platform === "win32") {
    return [
      "tray_windows_release.exe",
      await import("systray2/traybin/tray_windows_release.exe", { with: { type: "file" } }),
    ];
  } else {
    return [
      "tray_linux_release",
      await import("systray2/traybin/tray_linux_release", { with: { type: "file" } }),
    ];
  }
}
