import { type FSWatcher, watch } from "node:fs";
import { platform } from "../platform/current.ts";
import { TERMINAL_TIME_GRAIN_MS, terminalTimes } from "../watch/terminal-times.ts";
import { markChanged } from "./changes.ts";

interface Device {
  /** Set until the next write. */
  watcher: FSWatcher | null;
  /** Nothing was written between this time and the start of the watch. */
  outputAt: number;
  modifiedAt: number;
  /** The device's time moved with no event, as after a write through /dev/tty. */
  missesEvents: boolean;
}

/** macOS keeps a device's times to about a second, and that is exact enough. */
const MACOS_GRAIN_MS = 1000;
const devices = new Map<string, Device>();

/**
 * The latest time at which a terminal may have shown something; null if that cannot be told. Linux
 * moves a device's time only once in 8 s, so a file event tells of the writes in between. A watch
 * ends at its first event, and a spinner thus wakes Beckon no more often than Beckon asks.
 */
export function lastOutputAt(tty: string): number | null {
  const modifiedAt = terminalTimes(tty)?.outputAt;
  if (modifiedAt === undefined) return null;
  if (platform.name !== "linux") return Math.min(Date.now(), modifiedAt + MACOS_GRAIN_MS);
  const grainEndsAt =
    (Math.floor(modifiedAt / TERMINAL_TIME_GRAIN_MS) + 1) * TERMINAL_TIME_GRAIN_MS;
  const atTheLatest = Math.min(Date.now(), grainEndsAt);
  const device = devices.get(tty);
  if (!device?.watcher) {
    devices.set(tty, watchNextWrite(tty, atTheLatest, modifiedAt));
    return atTheLatest;
  }
  device.missesEvents ||= modifiedAt !== device.modifiedAt;
  return device.missesEvents ? atTheLatest : device.outputAt;
}

function watchNextWrite(tty: string, outputAt: number, modifiedAt: number): Device {
  const device: Device = { watcher: null, outputAt, modifiedAt, missesEvents: false };
  const end = (): void => {
    device.watcher?.close();
    device.watcher = null;
    markChanged();
  };
  try {
    device.watcher = watch(tty, { persistent: false }, end).on("error", end);
  } catch {
    // With no watches left, the device's time alone answers.
  }
  return device;
}
