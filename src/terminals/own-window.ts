import { basename } from "node:path";
import type { Window } from "./desktops/desktop.ts";
import type { Tab } from "./layers.ts";
import type { Location } from "./locate.ts";
import type { Probe } from "./probe.ts";
import { only } from "./programs.ts";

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
  probe: Probe,
  tab?: Tab | null,
): Promise<OwnWindows> {
  const { clues, ancestry, terminal } = location;
  const all = programsWindows(location, await probe.windows(), probe);
  const isAncestor = (pid: number) => ancestry.some((info) => info.pid === pid);
  const known =
    all.find((window) => window.consoles?.some(isAncestor)) ??
    all.find((window) => window.id === (tab?.windowId ?? clues.env.WINDOWID)) ??
    only(all);
  if (known) {
    const sole = showsNothingElse(known, all, location, probe) ? known : undefined;
    return { all, likely: [known], sole };
  }
  const folder =
    tab?.project?.name || basename((await terminal?.project?.(clues)) ?? clues.cwd ?? "");
  const titled = all.filter(({ title }) =>
    tab?.windowTitle ? title.startsWith(tab.windowTitle) : hasWord(title, folder),
  );
  return { all, likely: titled.length > 0 ? titled : all };
}

/** The windows of the nearest ancestor that has any, else those that variables or the app name. */
function programsWindows(
  { clues, ancestry, terminal }: Location,
  windows: readonly Window[],
  { table }: Probe,
): Window[] {
  const isOfApp = (window: Window) => terminal?.app?.test(window.app ?? "") ?? false;
  for (const { pid, name } of ancestry) {
    // Past a known terminal come the windows that it was started from, which are not the place's.
    const mayShowIt = (window: Window) =>
      !clues.owner || terminal?.process.test(name) || isOfApp(window);
    const owned = windows.filter(
      (window) => window.consoles?.includes(pid) || (window.pid === pid && mayShowIt(window)),
    );
    if (owned.length > 0) return owned;
  }
  // On niri every X11 window has this one pid, so only its class leads to its program.
  const isBridged = ({ pid, app = "" }: Window) =>
    table.get(pid)?.name.startsWith("xwayland-satel") &&
    ancestry.some(({ name }) => `-${app}`.toLowerCase().endsWith(`-${name.toLowerCase()}`));
  if (ancestry.length > 0)
    return windows.filter((window) => isBridged(window) || (clues.owner && isOfApp(window)));
  // An editor passes on the WINDOWID of the terminal that it was started from.
  const named = terminal?.project ? [] : windows.filter(({ id }) => id === clues.env.WINDOWID);
  return named.length > 0 ? named : windows.filter(isOfApp);
}

function showsNothingElse(
  window: Window,
  all: readonly Window[],
  { clues: { owner }, terminal }: Location,
  probe: Probe,
): boolean {
  if (window.consoles) return window.consoles.length === 1;
  // An editor, or a program of unknown make, may show anything in its window.
  if (!owner || !terminal || terminal.project) return false;
  // With no more devices than windows, no window has a second tab.
  const devices = probe.ttys().filter((held) => held.ancestors[0] === owner.pid);
  return devices.length > 0 && devices.length <= all.length;
}

function hasWord(title: string, word: string): boolean {
  const letter = "[\\p{L}\\p{N}_-]";
  const alone = new RegExp(`(?<!${letter})${RegExp.escape(word)}(?!${letter})`, "u");
  return word !== "" && alone.test(title);
}
