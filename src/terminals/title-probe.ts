// Tells apart windows that one process owns, by giving the pane a unique title for a moment.
import { closeSync, constants, openSync, writeSync } from "node:fs";
import { withoutControls } from "../sessions/words.ts";
import { waitFor } from "../system/wait.ts";
import type { Window } from "./desktops/desktop.ts";
import type { Location } from "./locate.ts";
import type { Probe } from "./probe.ts";

// None of these makes the terminal answer, so nothing reaches the agent's input.
const SAVE_TITLE = "\x1b[22;2t";
const RESTORE_TITLE = "\x1b[23;2t";
const setTitle = (title: string) => `\x1b]2;${withoutControls(title)}\x07`;

/** The window whose front tab is the pane. Undefined if there is none, or it cannot be told. */
export async function windowShowing(
  { terminal, clues: { tty } }: Location,
  probe: Probe,
): Promise<Window | undefined> {
  if (!terminal?.savesTitles || !tty) return undefined;
  const marker = newMarker();
  const restore = markTitle(tty, marker);
  if (!restore) return undefined;
  try {
    const marked = async () =>
      (await probe.again().windows()).find(({ title }) => title.includes(marker));
    return await waitFor(marked, { everyMs: 25, limitMs: 1000 });
  } finally {
    restore();
  }
}

export const newMarker = (): string => `Beckon ${crypto.randomUUID().slice(0, 8)}`;

/** Returns what puts the old title back, or nothing if the device cannot be written. */
export function markTitle(tty: string, marker: string): (() => void) | undefined {
  const isMarked = writeTo(tty, SAVE_TITLE + setTitle(marker));
  return isMarked ? () => void writeTo(tty, RESTORE_TITLE) : undefined;
}

export function writeTitle(tty: string, title: string): void {
  writeTo(tty, setTitle(title));
}

/** It never waits for a terminal that has stopped reading, and never becomes Beckon's own. */
function writeTo(tty: string, text: string): boolean {
  let device: number | undefined;
  try {
    device = openSync(tty, constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    writeSync(device, text);
    return true;
  } catch {
    return false;
  } finally {
    if (device !== undefined) closeSync(device);
  }
}
