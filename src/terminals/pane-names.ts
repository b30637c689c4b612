import type { ProcessTable } from "../system/processes.ts";
import { editorTerminalName } from "./apps/vscode-tabs.ts";
import type { PaneClues } from "./layers.ts";
import { type Location, locate } from "./locate.ts";
import { tmux } from "./multiplexers/tmux.ts";
import { panesOf, serverOf, stateOf, type TmuxPane } from "./multiplexers/tmux-server.ts";
import type { Place } from "./place.ts";
import { Probe } from "./probe.ts";

export interface PaneName {
  /** Such as "work:2.1". */
  pane: string;
  /** The name that the user gave the window, if no other of the places is in it. */
  windowName: string | null;
}

/** Whether a terminal with these variables may have a name. */
export function mayBeNamed(env: Place["env"]): boolean {
  return Boolean(env.TMUX) || env.TERM_PROGRAM === "vscode";
}

/**
 * Makes a function that tells what tmux or an editor calls each place; null for any other. A
 * process stays in its pane for life, so each is located once.
 */
export function paneNames(
  table: ProcessTable,
): (places: readonly Place[]) => Promise<(PaneName | null)[]> {
  let located = new Map<string, Location>();
  const keyOf = ({ pid, tty }: Place) => `${pid} ${tty}`;

  return async (places) => {
    const probe = new Probe(table);
    const known = located;
    located = new Map();
    const found = [];
    for (const place of places) {
      const key = keyOf(place);
      const location = known.get(key) ?? (await locate(place, probe));
      located.set(key, location);
      found.push(await nameOf(location, probe));
    }
    const byWindow = Map.groupBy(found, (one) => one?.window);
    return found.map((one) => {
      const isAlone = byWindow.get(one?.window)?.length === 1;
      return one && { pane: one.pane, windowName: isAlone ? one.windowName : null };
    });
  };
}

async function nameOf(
  { multiplexer, clues }: Location,
  probe: Probe,
): Promise<(PaneName & { window?: string }) | null> {
  if (multiplexer !== tmux) {
    const name = await editorTerminalName(clues, probe);
    return name === null ? null : { pane: name, windowName: null };
  }
  const [pane] = panesOf(clues, await stateOf(serverOf(clues, probe), probe));
  if (!pane) return null;
  return {
    pane: `${pane.sessionName}:${pane.windowIndex}.${pane.index}`,
    windowName: isNamedByUser(pane, clues) ? pane.windowName : null,
    window: `${pane.serverPid} ${pane.window}`,
  };
}

/** Where automatic names are off for all windows, an unnamed one bears a program's name. */
function isNamedByUser({ windowName, namesItself }: TmuxPane, { processes }: PaneClues): boolean {
  return !namesItself && windowName !== "" && !processes.some(({ name }) => name === windowName);
}
