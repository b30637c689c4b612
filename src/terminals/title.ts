import type { ProcessTable } from "../system/processes.ts";
import { type Location, locate, tabOf } from "./locate.ts";
import { ownWindows } from "./own-window.ts";
import type { Place } from "./place.ts";
import { Probe } from "./probe.ts";

/** The title of the place's pane or tab, else of a window that shows nothing else, else null. */
export async function readTitle(place: Place, table: ProcessTable): Promise<string | null> {
  const probe = new Probe(table);
  return titleOf(await locate(place, probe), probe).catch(() => null);
}

export async function titleOf(location: Location, probe: Probe): Promise<string | null> {
  const { multiplexer, clues, offDesktop } = location;
  if (multiplexer) return (await multiplexer.find(clues, probe))?.title() ?? null;
  if (offDesktop) return null;
  const tabTitle = (await tabOf(location, probe))?.title ?? null;
  if (tabTitle !== null || probe.desktop?.appsOnly) return tabTitle;
  return (await ownWindows(location, probe)).sole?.title ?? null;
}
