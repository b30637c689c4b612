// Tells apart windows and tabs that look alike, by giving a pane a unique title for a moment.

import { withoutControls } from "../sessions/words.ts";
import { waitFor } from "../system/wait.ts";
import type { Window } from "./desktops/desktop.ts";
import type { Location } from "./locate.ts";
import { newMarker } from "./marker.ts";
import type { Probe } from "./probe.ts";
import { writeTo } from "./write-to.ts";

// None of these makes the terminal answer, so nothing reaches the agent's input.
const SAVE_TITLE = "\x1b[22;2t";
const RESTORE_TITLE = "\x1b[23;2t";
const setTitle = (title: string) => `\x1b]2;${withoutControls(title)}\x07`;

/** The window whose front tab is the pane. Undefined if there is none, or it cannot be told. */
export function windowShowing(location: Location, probe: Probe): Promise<Window | undefined> {
  return findMarked(location, async (marker) =>
    (await probe.again().windows()).find(({ title }) => title.includes(marker)),
  );
}

/** Marks a pane until `search` finds the marker. Undefined if it does not within a second. */
export async function findMarked<T>(
  { terminal, clues: { tty } }: Location,
  search: (marker: string) => Promise<T | undefined>,
): Promise<T | undefined> {
  const marker = newMarker();
  const restore = terminal?.savesTitles && tty && markTitle(tty, marker);
  if (!restore) return undefined;
  let isOver = false;
  const look = async () => {
    const found = await search(marker);
    // An agent's spinner may have overwritten the marker.
    if (!found && !isOver) writeTitle(tty, marker);
    return found;
  };
  return waitFor(look, { everyMs: 10, limitMs: 1000 }).finally(() => {
    isOver = true;
    restore();
  });
}

/** Returns what puts the old title back, or nothing if the device cannot be written. */
export function markTitle(tty: string, marker: string): (() => void) | undefined {
  if (!writeTo(tty, SAVE_TITLE + setTitle(marker))) return undefined;
  const restore = (): void => {
    process.off("exit", restore);
    writeTo(tty, RESTORE_TITLE);
  };
  process.on("exit", restore);
  return restore;
}

export function writeTitle(tty: string, title: string): void {
  writeTo(tty, setTitle(title));
}
