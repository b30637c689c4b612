// GNOME with no extension lists no windows. There a click's token lets a terminal raise its own.
import { discardToken, takeToken } from "../gnome-shell/activation.ts";
import { extensionRemedy } from "../gnome-shell/client.ts";
import type { ProcessTable } from "../system/processes.ts";
import { TERMINALS } from "./apps/index.ts";
import { type Location, locate } from "./locate.ts";
import type { FocusResult, Place } from "./place.ts";
import { Survey } from "./survey.ts";

/** Null if this way is not needed, or not open. */
export async function raiseByToken(
  location: Location,
  survey: Survey,
): Promise<Omit<FocusResult, "where"> | null> {
  const { terminal, clues } = location;
  const isNeeded = terminal?.raiseWithToken && !(await listsWindows(survey));
  const token = isNeeded ? takeToken() : undefined;
  discardToken();
  if (!terminal?.raiseWithToken || !token) return null;
  const reached = await terminal.raiseWithToken(clues, token, survey);
  if (reached === "pane") return { reached, remedy: null };
  const cause = `${terminal.name} shows only the tab that was used last`;
  return { reached, remedy: reached === "window" ? `${cause}.` : `${cause}. ${extensionRemedy()}` };
}

/** Whether a click that leads to any of these places would use its token. Null is no place. */
export async function wouldUseToken(
  places: readonly (Place | null)[],
  table: ProcessTable,
): Promise<boolean> {
  const survey = new Survey(table);
  if (places.length === 0 || (await listsWindows(survey))) return false;
  for (const place of places) {
    const location = place && (await locate(place, survey));
    const takesToken = location?.multiplexer
      ? allTerminalsTakeTokens(survey)
      : location?.terminal?.raiseWithToken;
    if (!takesToken) return false;
  }
  return true;
}

/** Which terminal will show a multiplexer's pane is known only once the pane is selected. */
function allTerminalsTakeTokens(survey: Survey): boolean {
  const running = survey.ttys().flatMap(({ ancestors: [owner = 0] }) => {
    const name = survey.table.get(owner)?.name ?? "";
    return TERMINALS.find((terminal) => terminal.process.test(name)) ?? [];
  });
  return running.length > 0 && running.every((terminal) => terminal.raiseWithToken);
}

function listsWindows(survey: Survey): Promise<boolean> {
  return survey.windows().then(
    () => true,
    () => false,
  );
}
