import type { ProcessTable } from "../system/processes.ts";
import { accessiblePane } from "./accessibility.ts";
import { TERMINALS } from "./apps/index.ts";
import type { Window } from "./desktops/desktop.ts";
import { type Location, tabOf } from "./locate.ts";
import { screenLocked } from "./lock.ts";
import { ownWindows } from "./own-window.ts";
import type { Place } from "./place.ts";
import { Probe } from "./probe.ts";
import { sinceKeyMs } from "./ttys.ts";
import { type PaneView, PaneViews } from "./views.ts";

/** Under a minute, so that someone who gives a prompt and walks off hears of a long turn's end. */
export const IDLE_MS = 45_000;
const seenUnlocked = new WeakMap<ProcessTable, { look: string; at: number }>();
const idleChecks = new WeakMap<ProcessTable, { idleMs: number; at: number }>();

/** For each place, whether the user is looking at it. Any doubt is a no. */
export async function lookedAt(...question: Parameters<typeof inFront>): Promise<boolean[]> {
  return (await inFront(...question)).map(Boolean);
}

/**
 * For each place, whether it is in front of a user, with null for a doubt. The cheapest questions
 * are asked first. A check that found someone at the machine stands for `maxAgeMs`, and while a look
 * goes on, so does one that found the screen unlocked.
 */
export async function inFront(
  places: readonly Place[],
  table: ProcessTable,
  maxAgeMs = 0,
): Promise<(boolean | null)[]> {
  const probe = new Probe(table, undefined, maxAgeMs);
  const none = places.map(() => false);
  const front = places.length > 0 && (await terminalInUse(probe).catch(() => null));
  if (!front) return front === null ? places.map(() => null) : none;
  const isLookedAt = async ({ location, inDoubt }: PaneView) =>
    inDoubt ? null : (await hasUser(location, probe)) && isFrontTab(location, front, probe);
  const looks = await anyView(PaneViews.of(table).of(places, front, probe), isLookedAt);
  const lookedAtPlaces = places.filter((_, index) => looks[index]);
  return lookedAtPlaces.length > 0 && (await isBehindLock(lookedAtPlaces, table, maxAgeMs))
    ? none
    : looks;
}

async function isBehindLock(
  places: readonly Place[],
  table: ProcessTable,
  maxAgeMs: number,
): Promise<boolean> {
  const look = places.map(({ pid, tty }) => `${pid} ${tty}`).join();
  const last = seenUnlocked.get(table);
  if (last?.look === look && performance.now() - last.at < maxAgeMs) return false;
  const locked = await screenLocked(table);
  if (locked) seenUnlocked.delete(table);
  else seenUnlocked.set(table, { look, at: performance.now() });
  return locked;
}

/** For each place, whether the user is known to be at another window, tab or pane, or away. */
export async function elsewhere(places: readonly Place[], table: ProcessTable): Promise<boolean[]> {
  const probe = new Probe(table);
  const front = await probe.front().catch(() => undefined);
  if (!front) return places.map(() => false);
  const isInFront = async ({ location }: PaneView) =>
    (await hasUser(location, probe)) && isFrontTab(location, front, probe);
  const answers = await anyView(PaneViews.of(table).of(places, front, probe), isInFront);
  return answers.map((answer) => answer === false);
}

/** For each place, whether one of its views passes the test; null if that cannot be told. */
function anyView(
  viewsOfPlaces: readonly Promise<PaneView[]>[],
  test: (view: PaneView) => Promise<boolean | null>,
): Promise<(boolean | null)[]> {
  const passes = async (views: PaneView[]) => {
    const answers = await Promise.all(views.map(test));
    return answers.includes(true) || (answers.includes(null) ? null : false);
  };
  return Promise.all(viewsOfPlaces.map((views) => views.then(passes).catch(() => null)));
}

/** The front window, if someone is at the machine and that window can hold a terminal. */
async function terminalInUse(probe: Probe): Promise<Window | undefined> {
  if (!probe.desktop) return undefined;
  const idleMs =
    (await desktopIdleMs(probe)) ?? Math.min(...probe.ttys().map(({ tty }) => sinceKeyMs(tty)));
  const front = idleMs < IDLE_MS ? await probe.front() : undefined;
  if (!front) return undefined;
  const holdsTerminal =
    front.consoles ||
    TERMINALS.some(({ app }) => app?.test(front.app ?? "")) ||
    probe.ttys().some(({ ancestors }) => ancestors.includes(front.pid));
  return holdsTerminal ? front : undefined;
}

/** Where the desktop tells of no input, only a key in this very terminal shows a user. */
async function hasUser({ clues }: Location, probe: Probe): Promise<boolean> {
  return ((await desktopIdleMs(probe)) ?? sinceKeyMs(clues.tty)) < IDLE_MS;
}

/** Whether keys pressed in the front window go to this terminal; null if that cannot be told. */
async function isFrontTab(
  location: Location,
  front: Window,
  probe: Probe,
): Promise<boolean | null> {
  const { multiplexer, offDesktop, terminal, clues, ancestry } = location;
  if (multiplexer || offDesktop || ancestry.length === 0) return null;
  const itsTerminalIsInFront =
    ancestry.some(({ pid }) => pid === front.pid || front.consoles?.includes(pid)) ||
    (clues.owner && terminal?.app?.test(front.app ?? ""));
  if (!itsTerminalIsInFront) return false;
  const { all, sole } = await ownWindows(location, probe);
  if (sole) return sole.id === front.id;
  if (!all.some(({ id }) => id === front.id)) return false;
  const tab = await tabOf(location, probe);
  if (tab?.focused && tab.hasKeyboard) return tab.hasKeyboard();
  return tab?.focused ?? (await accessiblePane(location, probe))?.hasKeyboard() ?? null;
}

function desktopIdleMs(probe: Probe): Promise<number | undefined> {
  return probe.once("idle", async () => {
    const { table, maxAgeMs, desktop } = probe;
    const at = performance.now();
    const last = idleChecks.get(table);
    const atMostMs = last && at - last.at < maxAgeMs ? last.idleMs + at - last.at : IDLE_MS;
    if (atMostMs < IDLE_MS) return atMostMs;
    const idleMs = await desktop?.idleMs?.().catch(() => undefined);
    if (idleMs !== undefined) idleChecks.set(table, { idleMs, at });
    return idleMs;
  });
}
