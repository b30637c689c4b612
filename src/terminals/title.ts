import type { ProcessTable } from "../system/processes.ts";
import { locate, tabOf } from "./locate.ts";
import { ownWindows } from "./own-window.ts";
import type { Place } from "./place.ts";
import { Survey } from "./survey.ts";

/** The title of the place's pane or tab, else of a window that shows nothing else; null if neither is known. */
export function readTitle(place: Place, table: ProcessTable): Promise<string | null> {
  return titleOf(place, new Survey(table)).catch(() => null);
}

async function titleOf(place: Place, survey: Survey): Promise<string | null> {
  const location = await locate(place, survey);
  if (location.multiplexer)
    return (await location.multiplexer.find(location.seat, survey))?.title() ?? null;
  if (location.away) return null;
  const title = (await tabOf(location, survey))?.title;
  if (title != null || survey.desktop?.appsOnly) return title ?? null;
  return (await ownWindows(location, survey)).sole?.title ?? null;
}
