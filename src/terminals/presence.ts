import type { ProcessTable } from "../system/processes.ts";
import { TERMINALS } from "./apps/index.ts";
import type { Window } from "./layers.ts";
import { clientPlace, locate, MOST_NESTED, tabOf } from "./locate.ts";
import { screenLocked } from "./lock.ts";
import { ownWindows } from "./own-window.ts";
import type { Place } from "./place.ts";
import { Survey } from "./survey.ts";
import { sinceKeyMs } from "./ttys.ts";

/** Under a minute, so that someone who gives a prompt and walks off still hears of a long turn's finish. */
export const IDLE_MS = 45_000;

/** For each place, whether the user is looking at it. Any doubt is a no. The questions go from the cheapest to the dearest. */
export async function lookedAt(places: readonly Place[], table: ProcessTable): Promise<boolean[]> {
  const survey = new Survey(table);
  const front = places.length > 0 ? await terminalInUse(survey).catch(() => undefined) : undefined;
  if (!front) return places.map(() => false);
  const looks = await Promise.all(
    places.map((place) => shownIn(front, place, survey, 0).catch(() => false)),
  );
  return looks.includes(true) && (await screenLocked(table)) ? places.map(() => false) : looks;
}

/** The front window, if someone is at the machine and that window can hold a terminal. */
async function terminalInUse(survey: Survey): Promise<Window | undefined> {
  if (!survey.desktop) return undefined;
  const idle =
    (await idleMs(survey)) ?? Math.min(...survey.ttys().map(({ tty }) => sinceKeyMs(tty)));
  const front = idle < IDLE_MS ? await survey.front() : undefined;
  if (!front || front.consoles || TERMINALS.some(({ app }) => app?.test(front.app ?? "")))
    return front;
  return survey.ttys().some(({ above }) => above.includes(front.pid)) ? front : undefined;
}

async function shownIn(
  front: Window,
  place: Place,
  survey: Survey,
  depth: number,
): Promise<boolean> {
  const location = await locate(place, survey);
  const { multiplexer, terminal, seat, ancestry } = location;
  if (location.relayed || location.away || depth >= MOST_NESTED) return false;
  if (multiplexer) {
    const viewers = (await (await multiplexer.find(seat, survey))?.viewers()) ?? [];
    return (
      await Promise.all(
        viewers.map((pid) => shownIn(front, clientPlace(pid, place), survey, depth + 1)),
      )
    ).includes(true);
  }
  const related = ancestry.some(({ pid }) => pid === front.pid || front.consoles?.includes(pid));
  if (!related && !(seat.host && terminal?.app?.test(front.app ?? ""))) return false;
  if ((await idleMs(survey)) === undefined && sinceKeyMs(seat.tty) >= IDLE_MS) return false;
  const { all, sole } = await ownWindows(location, survey);
  if (sole) return sole.id === front.id;
  return all.some(({ id }) => id === front.id) && (await tabOf(location, survey))?.focused === true;
}

/** Undefined where the desktop does not tell: then only keys pressed in a terminal show that someone is there. */
function idleMs(survey: Survey): Promise<number | undefined> {
  return survey.once("idle", async () => survey.desktop?.idleMs?.().catch(() => undefined));
}
