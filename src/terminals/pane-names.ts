import type { ProcessTable } from "../system/processes.ts";
import type { PaneClues } from "./layers.ts";
import { locate } from "./locate.ts";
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

/**
 * Makes a function that tells what tmux calls each place; null for one outside tmux. A process
 * stays in its pane for life, so each is located once.
 */
export function paneNames(
  table: ProcessTable,
): (places: readonly Place[]) => Promise<(PaneName | null)[]> {
  let located = new Map<string, PaneClues | null>();
  const keyOf = ({ pid, tty }: Place) => `${pid} ${tty}`;

  return async (places) => {
    const probe = new Probe(table);
    const known = located;
    located = new Map();
    const found = [];
    for (const place of places) {
      const key = keyOf(place);
      const clues = known.has(key) ? (known.get(key) ?? null) : await tmuxClues(place, probe);
      located.set(key, clues);
      const [pane] = clues ? panesOf(clues, await stateOf(serverOf(clues, probe), probe)) : [];
      found.push(clues && pane && { clues, pane, window: `${pane.serverPid} ${pane.window}` });
    }
    const byWindow = Map.groupBy(found, (one) => one?.window);
    return found.map((one) => {
      if (!one) return null;
      const { clues, pane, window } = one;
      const isAlone = byWindow.get(window)?.length === 1;
      return {
        pane: `${pane.sessionName}:${pane.windowIndex}.${pane.index}`,
        windowName: isAlone && isNamedByUser(pane, clues) ? pane.windowName : null,
      };
    });
  };
}

async function tmuxClues(place: Place, probe: Probe): Promise<PaneClues | null> {
  const { multiplexer, clues } = await locate(place, probe);
  return multiplexer === tmux ? clues : null;
}

/** Where automatic names are off for all windows, an unnamed one bears a program's name. */
function isNamedByUser({ windowName, namesItself }: TmuxPane, { processes }: PaneClues): boolean {
  return !namesItself && windowName !== "" && !processes.some(({ name }) => name === windowName);
}
