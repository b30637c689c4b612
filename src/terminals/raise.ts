import { platform } from "../platform/current.ts";
import { Failure } from "../system/errors.ts";
import { waitFor } from "../system/wait.ts";
import { accessiblePane } from "./accessibility.ts";
import type { Window } from "./desktops/desktop.ts";
import { type Location, locate, tabOf } from "./locate.ts";
import { type OwnWindows, ownWindows } from "./own-window.ts";
import type { FocusResult } from "./place.ts";
import type { Probe } from "./probe.ts";
import { only } from "./programs.ts";
import { raiseByToken } from "./raise-by-token.ts";
import { windowShowing } from "./title-probe.ts";
import type { HeldTty } from "./ttys.ts";
import type { Undo } from "./undo.ts";

export type Outcome = Omit<FocusResult, "where">;

const AT_PANE: Outcome = { reached: "pane", remedy: null };
const USE_TMUX = "Give the agent a window of its own, or run it inside tmux.";
const PICK_CONVERSATION = "It runs in no terminal. Pick its conversation in that window.";
/** How long a terminal gets to say that it has the keyboard. A busy editor has taken a second. */
const [SURE_WINDOW_MS, TRIED_WINDOW_MS] = [3000, 1000];
const TELL_WINDOWS_APART =
  "Let the window's title show the project's folder, or start each window as a process of its own.";

/** Selects the terminal's tab and raises its window. Rejects with a Failure if no window came. */
export async function raiseTerminal(location: Location, before: Probe): Promise<Outcome> {
  const { terminal, clues } = location;
  const byToken = await raiseByToken(location, before);
  if (byToken) return byToken;

  await terminal?.askPermission?.();
  const tab = await tabOf(location, before);
  const hasTabs = tab || terminal?.savesTitles;
  if (hasTabs && !tab?.notesUndo && before.undo) await noteActiveTab(location, before);
  const selected = (await tab?.select().catch(() => false)) ?? false;
  if (tab?.hidden) throw tab.hidden;
  const isUntold = (tab?.focused ?? null) === null;
  // A terminal that cannot say where the keyboard is raises the window itself, a moment later.
  if (selected && isUntold && !terminal?.savesTitles) await Bun.sleep(200);

  // Selecting changes titles, which matter only among several windows.
  const hasSeveralWindows = (await ownWindows(location, before)).all.length > 1;
  const probe = hasSeveralWindows && selected ? before.again() : before;
  const tabNow = selected || tab?.isPanel ? await tabOf(location, probe) : null;
  const windows = await ownWindows(location, probe, tabNow);
  const { all, likely, sole } = windows;
  if (all.length === 0) {
    const remedy = "Run the agent in a terminal on this desktop.";
    throw new Failure("No window on this desktop belongs to it", remedy);
  }
  const project = tab?.project?.path ?? (await terminal?.project?.(clues)) ?? null;
  if (tab?.isPanel) {
    const outcome = await raiseSelectedTab(location, windows, probe, project);
    const remedy = selected ? null : PICK_CONVERSATION;
    return outcome.reached === "pane" ? { reached: "window", remedy, alone: true } : outcome;
  }
  const needsMarker = !sole && isUntold && terminal?.savesTitles;
  const probed = needsMarker ? await markedWindow(location, selected, all, probe) : undefined;
  if (selected && !sole && !probed) return raiseSelectedTab(location, windows, probe, project);
  const window = probed ?? only(likely);
  if (!window) {
    const cause = `Beckon cannot tell the ${all.length} windows of ${nameOf(location)} apart`;
    throw new Failure(cause, terminal?.remedy ?? TELL_WINDOWS_APART);
  }
  await raiseWindow(window, probe, project);
  if (sole || probed) return AT_PANE;
  const held = probe.ttys().filter(({ ancestors }) => ancestors.includes(window.pid));
  const isOnlyTerminal = only(held)?.tty === clues.tty;
  const alone = isEditorsOwn(location) || isOnlyTerminal;
  const remedy = tab?.project ? `${nameOf(location)} is too busy to answer.` : tabRemedy(location);
  return { reached: "window", remedy, ...(alone && { alone }) };
}

/** Selects the tab if its terminal has not, and gives the window that then shows it. */
async function markedWindow(
  location: Location,
  selected: boolean,
  all: readonly Window[],
  probe: Probe,
): Promise<Window | undefined> {
  const pane = selected ? null : await accessiblePane(location, probe, true);
  const isSelected = selected || (await pane?.select().catch(() => false));
  return (isSelected && only(all)) || windowShowing(location, probe);
}

/** Titles lag and repeat, so this raises windows until the terminal says that the tab has focus. */
async function raiseSelectedTab(
  location: Location,
  { all, likely }: OwnWindows,
  probe: Probe,
  project: string | null,
): Promise<Outcome> {
  const unlessElsewhere = async () => {
    const focused = (await tabOf(location, probe.again()))?.focused;
    return focused !== false && { focused };
  };
  for (const window of new Set([...likely.filter(({ front }) => front), ...likely, ...all])) {
    await raiseWindow(window, probe, project);
    const limitMs = window === only(likely) ? SURE_WINDOW_MS : TRIED_WINDOW_MS;
    const answer = await waitFor(unlessElsewhere, { everyMs: 15, limitMs });
    if (!answer) continue;
    if (answer.focused || likely.length === 1) return AT_PANE;
    const cause = `${nameOf(location)} does not say which window has the tab`;
    return { reached: "window", remedy: `${cause}. Give the tab a title of its own.` };
  }
  const likeliest = only(likely);
  if (likeliest && all.length > 1) await raiseWindow(likeliest, probe, project);
  const remedy = `${nameOf(location)} did not say that it has given the tab the keyboard.`;
  return { reached: likeliest ? "window" : "nothing", remedy };
}

/** Rejects with a Failure if the window does not come to the front. */
export async function raiseWindow(
  window: Window,
  probe: Probe,
  project: string | null,
): Promise<void> {
  await probe.desktop?.raise(window, project);
  const isInFront = async () => (await probe.again().front())?.id === window.id;
  if (await waitFor(isInFront, { everyMs: 15, limitMs: 1500 })) return;
  const cause = `${probe.desktop?.name} did not bring the window to the front`;
  throw new Failure(cause, "Turn down its focus stealing prevention.");
}

/** Notes how to return to the terminal's tab that has the keyboard, unless that is this one. */
async function noteActiveTab(location: Location, probe: Probe): Promise<void> {
  const { owner, tty: own } = location.clues;
  const others = probe
    .ttys()
    .filter(({ tty, ancestors }) => tty !== own && owner && ancestors.includes(owner.pid));
  const front = await probe.front().catch(() => undefined);
  const isInFront = location.ancestry.some(({ pid }) => pid === front?.pid);
  const undoOf = async ({ pid, tty }: HeldTty): Promise<Undo | undefined> => {
    const other = await locate({ pid, tty, cwd: null, env: {} }, probe);
    if (other.terminal !== location.terminal) return undefined;
    const tab = await tabOf(other, probe);
    const mayTell = isInFront && (tab?.focused ?? null) === null;
    const pane = mayTell ? await accessiblePane(other, probe) : null;
    const active = (tab?.focused ?? (await pane?.hasKeyboard())) && (tab ?? pane);
    return active
      ? { where: `${nameOf(location)} on ${tty}`, run: () => active.select() }
      : undefined;
  };
  const undos = await Promise.all(others.map((held) => undoOf(held).catch(() => undefined)));
  const undo = undos.find(Boolean);
  if (undo) probe.undo?.push(undo);
}

function nameOf({ terminal }: Location): string {
  return terminal?.name ?? "that terminal";
}

function isEditorsOwn({ clues: { processes, tty } }: Location): boolean {
  return platform.posix && processes.length > 0 && tty === null;
}

function tabRemedy(location: Location): string {
  if (isEditorsOwn(location)) return PICK_CONVERSATION;
  const general = `Beckon cannot choose a tab in ${nameOf(location)}. ${USE_TMUX}`;
  return location.terminal?.remedy ?? general;
}
