import { basename } from "node:path";
import type { Tab, Window } from "./layers.ts";
import type { Location } from "./locate.ts";
import { only } from "./programs.ts";
import type { Survey } from "./survey.ts";

export interface OwnWindows {
  /** Every window of the program that shows the place. */
  all: Window[];
  /** Those that may be the place's own. */
  likely: Window[];
  /** The one that is known to show this place and nothing else. */
  sole?: Window;
}

export async function ownWindows(
  location: Location,
  survey: Survey,
  tab?: Tab | null,
): Promise<OwnWindows> {
  const { seat, ancestry, terminal } = location;
  const all = ownersWindows(location, await survey.windows());
  const consoles = all.filter((window) =>
    window.consoles?.some((pid) => ancestry.some((info) => info.pid === pid)),
  );
  const known =
    consoles[0] ??
    all.find((window) => window.id === (tab?.windowId ?? seat.env.WINDOWID)) ??
    only(all);
  if (known)
    return {
      all,
      likely: [known],
      sole: showsNothingElse(known, all, location, survey) ? known : undefined,
    };
  const folder = basename(terminal?.project?.(seat) ?? seat.cwd ?? "");
  const titled = all.filter(({ title }) =>
    tab?.windowTitle ? title.startsWith(tab.windowTitle) : hasWord(title, folder),
  );
  return { all, likely: titled.length > 0 ? titled : all };
}

function ownersWindows(
  { seat, ancestry, terminal }: Location,
  windows: readonly Window[],
): Window[] {
  const ofApp = (window: Window) => terminal?.app?.test(window.app ?? "") ?? false;
  for (const { pid, name } of ancestry) {
    // Past a known terminal come the windows that it was started from, which are not the place's.
    const fits = (window: Window) => !seat.host || terminal?.process.test(name) || ofApp(window);
    const owned = windows.filter(
      (window) => window.consoles?.includes(pid) || (window.pid === pid && fits(window)),
    );
    if (owned.length > 0) return owned;
  }
  if (ancestry.length > 0 && !seat.host) return [];
  const named =
    ancestry.length > 0 || terminal?.project
      ? []
      : windows.filter((window) => window.id === seat.env.WINDOWID);
  return named.length > 0 ? named : windows.filter(ofApp);
}

function showsNothingElse(
  window: Window,
  all: readonly Window[],
  { seat, terminal }: Location,
  survey: Survey,
): boolean {
  if (window.consoles) return window.consoles.length === 1;
  // An editor, or a program of unknown make, may show anything in its window.
  if (!seat.host || !terminal || terminal.project) return false;
  // With no more devices than windows, no window has a second tab.
  const devices = survey.ttys().filter((held) => held.above[0] === seat.host?.pid);
  return devices.length > 0 && devices.length <= all.length;
}

function hasWord(title: string, word: string): boolean {
  return (
    word !== "" &&
    new RegExp(`(?<![\\p{L}\\p{N}_-])${RegExp.escape(word)}(?![\\p{L}\\p{N}_-])`, "u").test(title)
  );
}
