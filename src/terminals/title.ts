import type { ProcessTable } from "../system/processes.ts";
import { type Location, locate, tabOf } from "./locate.ts";
import { ownWindows } from "./own-window.ts";
import type { Place } from "./place.ts";
import { Survey } from "./survey.ts";

/** The title of the place's pane or tab, else of a window that shows nothing else, else null. */
export async function readTitle(place: Place, table: ProcessTable): Promise<string | null> {
  const survey = new Survey(table);
  return titleOf(await locate(place, survey), survey).catch(() => null);
}

export async function titleOf(location: Location, survey: Survey): Promise<string | null> {
  const { multiplexer, clues, offDesktop } = location;
  if (multiplexer) return (await multiplexer.find(clues, survey))?.title() ?? null;
  if (offDesktop) return null;
  const tabTitle = (await tabOf(location, survey))?.title ?? null;
  if (tabTitle !== null || survey.desktop?.appsOnly) return tabTitle;
  return (await ownWindows(location, survey)).sole?.title ?? null;
}
