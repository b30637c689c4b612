import type { PaneClues } from "../layers.ts";
import { paneTextOf, type Screen } from "../pane-text.ts";
import type { Probe } from "../probe.ts";
import { panesOf, serverOf, stateOf, type TmuxServer, tmuxRun } from "./tmux-server.ts";

/** tmux takes about 16 KB of commands in one call. */
const MAX_PANES_A_CALL = 80;

/** Reads panes with one call for each server. A pane that is gone is left out. */
export async function captureAll(
  panes: readonly PaneClues[],
  probe: Probe,
): Promise<Map<PaneClues, Screen>> {
  const screens = new Map<PaneClues, Screen>();
  for (const group of Map.groupBy(panes, (clues) => serverOf(clues, probe).socket).values()) {
    for (let at = 0; at < group.length; at += MAX_PANES_A_CALL) {
      const some = group.slice(at, at + MAX_PANES_A_CALL);
      for (const [clues, screen] of await capture(some, probe)) screens.set(clues, screen);
    }
  }
  return screens;
}

async function capture(panes: readonly PaneClues[], probe: Probe): Promise<[PaneClues, Screen][]> {
  const [first] = panes;
  if (!first) return [];
  const server = serverOf(first, probe);
  const ids = await Promise.all(panes.map((clues) => idOf(clues, server, probe)));
  const found = panes.flatMap((clues, index) => (ids[index] ? { clues, id: ids[index] } : []));
  if (found.length === 0) return [];
  // No pane can show this line, so it safely begins each pane's part of the output.
  const marker = crypto.randomUUID();
  const format = `${marker}#{pane_pid} #{pane_height} #{cursor_y} #{cursor_flag} #{pane_title}`;
  const commands = found.flatMap(({ id }) => [
    ["display-message", "-p", "-t", id, format],
    ["capture-pane", "-p", "-J", "-t", id],
  ]);
  const parts = (await tmuxRun(server, commands))?.split(marker).slice(1) ?? [];
  return found.flatMap(({ clues }, index): [PaneClues, Screen][] => {
    const [, pid, height, cursorRow, cursorFlag, title = "", dump = ""] =
      /^(\d+) (\d+) (\d+) (\d) ([^\n]*)\n(.*)/s.exec(parts[index] ?? "") ?? [];
    const isItsPane = pid && (!clues.owner || Number(pid) === clues.processes.at(-1)?.pid);
    const text = paneTextOf(dump, Number(height) - 1 - Number(cursorRow), cursorFlag === "1");
    return isItsPane ? [[clues, { title, text }]] : [];
  });
}

/** The pane's first process has its id in a variable, which spares a listing of all panes. */
async function idOf(
  clues: PaneClues,
  server: TmuxServer,
  probe: Probe,
): Promise<string | undefined> {
  const stated = clues.owner && clues.env.TMUX_PANE?.match(/^%\d+$/)?.[0];
  return stated ?? panesOf(clues, await stateOf(server, probe))[0]?.id;
}
