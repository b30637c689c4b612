// One run of systray2's helper program, with the library's traps taken out.
import type { ChildProcess } from "node:child_process";
import { join } from "node:path";
import systray2, { type Action, type Menu } from "systray2";
import { version } from "systray2/package.json";
import * as z from "zod/mini";
import { unpackTrayHelper } from "../platform/helpers.ts";
import { plain } from "../sessions/words.ts";
import { parseJson } from "../system/encoding.ts";
import { messageOf } from "../system/errors.ts";
import { newQueue } from "../system/queue.ts";

export interface Helper {
  /** Only after `onReady`. */
  send(action: Action): void;
  /** Null if it never started. */
  pid(): Promise<number | null>;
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

const eventSchema = z.union([
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("clicked"), __id: z.number(), item: z.object({ title: z.string() }) }),
]);

// The class itself under `bun run`, but the whole module once compiled.
const SysTray = (systray2 as unknown as { default?: typeof systray2 }).default ?? systray2;

export function startHelper(home: string, menu: Menu, events: HelperEvents): Helper {
  const spawned = Promise.withResolvers<ChildProcess | null>();
  const ended = Promise.withResolvers<void>();
  let listener: HelperEvents | null = events;
  let tray: InstanceType<typeof SysTray> | undefined;
  const queue = newQueue();
  let complaint = "";

  function end(cause: string): void {
    listener?.onEnd(cause);
    listener = null;
    spawned.resolve(null);
    ended.resolve();
  }

  class GuardedTray extends SysTray {
    /** Replaces the library's reader, which throws on the "Quit" that a signal makes it print. */
    override onReady(sendMenu: () => void): this {
      const child = this.process;
      const exited = () =>
        end(complaint || `it ended with ${child.signalCode ?? `code ${child.exitCode}`}`);
      this._rl.on("line", (line) => {
        const event = eventSchema.safeParse(parseJson(line)).data;
        if (event?.type === "ready") sendMenu();
        if (event?.type === "clicked") listener?.onClick(event.__id, event.item.title);
      });
      child.stdin?.on("error", () => {});
      child.stderr?.on("data", (chunk: Buffer) => {
        complaint = plain(chunk.toString().replaceAll(this.binPath, "helper"), 200);
      });
      // The library gives no sign of a helper that ends before it is ready.
      const isRunning = child.exitCode === null && child.signalCode === null;
      if (isRunning) child.once("close", exited);
      else setTimeout(exited, 100);
      spawned.resolve(child);
      return this;
    }
  }

  async function start(): Promise<void> {
    const copyDir = join(home, "helpers");
    // With a copy in place, the library never runs a ./traybin of the current folder.
    await unpackTrayHelper(join(copyDir, version));
    tray = new GuardedTray({ menu, copyDir });
    await tray.ready();
    complaint = "";
    listener?.onReady();
  }

  /** The library first asks the disk whether an icon is a path, so updates could overtake. */
  function send(action: Action): void {
    queue(() => tray?.sendAction(action)).catch((error) => end(messageOf(error)));
  }

  start().catch((error) => end(messageOf(error)));
  return {
    send,
    pid: async () => (await spawned.promise)?.pid ?? null,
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
