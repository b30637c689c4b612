import { TERMINAL_TIME_GRAIN_MS } from "../../watch/terminal-times.ts";
import type { World } from "../world.ts";

/** What a terminal's device tells without any text being read. */
export interface Activity {
  /** Where the device does not tell, this is the present. */
  outputAt: number;
  /** The latest time of a key, whose echo by the system does not count as output. */
  keyAt: number;
  /** The earliest time of the last key, or 0. */
  sureKeyAt: number;
  /** Nothing was drawn for longer than any spinner pauses. True also where that is not known. */
  isStill: boolean;
  /** A key may have been pressed in the last seconds. */
  mayBeTyping: boolean;
}

export const STILL_MS = 1500;
/** An agent may take this long to redraw after a key. */
export const REDRAW_MS = 2000;

export function activityOf(world: World, tty: string | null | undefined): Activity {
  const outputAt = tty ? world.lastOutputAt(tty) : null;
  const inputAt = tty ? world.terminalTimes(tty)?.inputAt : undefined;
  const now = world.now();
  return {
    outputAt: outputAt ?? now,
    keyAt: inputAt === undefined ? 0 : Math.min(now, inputAt + TERMINAL_TIME_GRAIN_MS),
    sureKeyAt: inputAt ?? 0,
    isStill: outputAt === null || now - outputAt >= STILL_MS,
    mayBeTyping: inputAt === undefined || now - inputAt < TERMINAL_TIME_GRAIN_MS + REDRAW_MS,
  };
}
