import type { ProcessTable } from "../system/processes.ts";
import { TERMINALS } from "./apps/index.ts";
import type { Window } from "./layers.ts";
import { clientPlace, type Location, locate, MOST_NESTED, tabOf } from "./locate.ts";
import { screenLocked } from "./lock.ts";
import { ownWindows } from "./own-window.ts";
import type { Place } from "./place.ts";
import { Survey } from "./survey.ts";
import { sinceKeyMs } from "./ttys.ts";

/** Under a minute, so that someone who gives a prompt and walks off hears of a long turn's end. */
export const IDLE_MS = 45_000;

/**
 * For each place, whether the user is looking at it. Any doubt is a no. The cheapest questions are
 * asked first.
 */
export async function lookedAt(places: readonly Place[], table: ProcessTable): Promise<boolean[]> {
  const survey = new Survey(table);
  const none = places.map(() => false);
  const front = places.length > 0 && (await terminalInUse(survey).catch(() => undefined));
  if (!front) return none;
  const looks = await Promise.all(
    places.map((place) => hasKeyboard(place, front, survey, 0).catch(() => false)),
  );
  return looks.includes(true) && (await screenLocked(table)) ? none : looks;
}

/** The front window, if someone is at the machine and that window can hold a terminal. */
async function terminalInUse(survey: Survey): Promise<Window | undefined> {
  if (!survey.desktop) return undefined;
  const idleMs =
    (await desktopIdleMs(survey)) ?? Math.min(...survey.ttys().map(({ tty }) => sinceKeyMs(tty)));
  const front = idleMs < IDLE_MS ? await survey.front() : undefined;
  if (!front) return undefined;
  const holdsTerminal =
    front.consoles ||
    TERMINALS.some(({ app }) => app?.test(front.app ?? "")) ||
    survey.ttys().some(({ ancestors }) => ancestors.includes(front.pid));
  return holdsTerminal ? front : undefined;
}

/** Whether keys pressed in the front window go to the place. */
async function hasKeyboard(
  place: Place,
  front: Window,
  survey: Survey,
  depth: number,
): Promise<boolean> {
  const location = await locate(place, survey);
  const { multiplexer, clues } = location;
  if (location.embedded || location.offDesktop || depth >= MOST_NESTED) return false;
  if (!multiplexer) return isFrontTab(location, front, survey);
  const pane = await multiplexer.find(clues, survey);
  const clients = (await pane?.viewers()) ?? [];
  const answers = await Promise.all(
    clients.map((pid) => hasKeyboard(clientPlace(pid, place), front, survey, depth + 1)),
  );
  return answers.includes(true);
}

async function isFrontTab(location: Location, front: Window, survey: Survey): Promise<boolean> {
  const { terminal, clues, ancestry } = location;
  const itsTerminalIsInFront =
    ancestry.some(({ pid }) => pid === front.pid || front.consoles?.includes(pid)) ||
    (clues.owner && terminal?.app?.test(front.app ?? ""));
  if (!itsTerminalIsInFront) return false;
  const onlyKeysTell = (await desktopIdleMs(survey)) === undefined;
  if (onlyKeysTell && sinceKeyMs(clues.tty) >= IDLE_MS) return false;
  const { all, sole } = await ownWindows(location, survey);
  if (sole) return sole.id === front.id;
  return all.some(({ id }) => id === front.id) && (await tabOf(location, survey))?.focused === true;
}

/** Undefined where the desktop does not tell. Then only keys in a terminal show a user. */
function desktopIdleMs(survey: Survey): Promise<number | undefined> {
  return survey.once("idle", async () => survey.desktop?.idleMs?.().catch(() => undefined));
}
