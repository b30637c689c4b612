import { lineage, type ProcessInfo } from "../system/processes.ts";
import { TERMINALS } from "./apps/index.ts";
import type { Multiplexer, PaneClues, Tab, Terminal } from "./layers.ts";
import { MULTIPLEXERS } from "./multiplexers/index.ts";
import { type Place, TERMINAL_VARIABLES } from "./place.ts";
import type { Probe } from "./probe.ts";
import { REMOTE_LOGIN } from "./programs.ts";
import { embeddings } from "./wrappers.ts";

/** The kind of program that shows a place. With none set, it is unknown or missing. */
interface ShownBy {
  multiplexer?: Multiplexer;
  terminal?: Terminal;
  /** It is shown where no desktop reaches, or its terminal has closed. */
  offDesktop?: "remote" | "console" | "closed";
}

/** What directly shows a place. */
export interface Location extends ShownBy {
  clues: PaneClues;
  /** The whole ancestry, nearest first. */
  ancestry: readonly ProcessInfo[];
  /** It sits in a terminal that another program in the pane provides and may hide, as Neovim does. */
  embedded: boolean;
}

/** Bounds a walk outward through multiplexers, whose client may sit in one of their own panes. */
export const MAX_NESTED = 5;

// These start terminals and own windows, and never show a terminal themselves.
const LAUNCHER =
  /^(explorer|plasmashell|krunner|gnome-shell|cinnamon|xfdesktop|nautilus|nemo|caja|thunar|\w+-?panel)$/i;
const LINUX_CONSOLE = /^\/dev\/tty\d+$/;

/** Ancestry decides. Variables are inherited, so they count only when no process is left. */
export async function locate(place: Place, probe: Probe): Promise<Location> {
  const ancestry = belowLauncher(ancestryOf(place, probe));
  if (ancestry.length === 0) return locateByVariables(place);
  const owner = await paneOwner(ancestry, probe);
  const processes = owner ? ancestry.slice(0, ancestry.indexOf(owner)) : ancestry;
  const clues = cluesOf(place, processes, owner, probe);
  const embedded = (await embeddings(processes)).length > 0;
  const location = { clues, ancestry, embedded };
  if (owner) return { ...location, ...asPaneOwner(owner) };
  if (LINUX_CONSOLE.test(ancestry[0]?.tty ?? "")) return { ...location, offDesktop: "console" };
  // An editor that runs as plain `java` is known only by its variables.
  const editor = TERMINALS.find((terminal) => terminal.project && terminal.claims?.(clues.env));
  return { ...location, terminal: editor };
}

/** A multiplexer's client, as the place to be found in the next layer out. */
export function clientPlace(pid: number, inner: Pick<Place, "cwd">): Place {
  return { pid, tty: null, cwd: inner.cwd, env: {} };
}

/** The terminal's tab, if the terminal tells. */
export async function tabOf({ terminal, clues }: Location, probe: Probe): Promise<Tab | null> {
  return (await terminal?.find?.(clues, probe).catch(() => null)) ?? null;
}

/** The ancestry of the place's process or, if that leads to no terminal, of its device's shell. */
function ancestryOf(place: Place, probe: Probe): ProcessInfo[] {
  const { table } = probe;
  const byPid = place.pid === null ? [] : lineage(table, place.pid);
  const tty = place.tty ?? byPid[0]?.tty;
  const pidReused = Boolean(byPid[0]?.tty) && byPid[0]?.tty !== tty;
  const own = pidReused ? [] : byPid;
  if (!tty || own.slice(1).some(asPaneOwner)) return own;
  const shell = probe.ttys().find((held) => held.tty === tty);
  if (!shell || own.some((info) => info.pid === shell.pid)) return own;
  // A device's number is given out again, and then its shell's variables differ from the place's.
  const shellVariables = Object.entries(table.env(shell.pid, TERMINAL_VARIABLES));
  const deviceReused =
    Object.keys(place.env).length > 0 &&
    shellVariables.some(([name, value]) => place.env[name] !== value);
  return deviceReused ? own : lineage(table, shell.pid);
}

function belowLauncher(ancestry: ProcessInfo[]): ProcessInfo[] {
  const launcher = ancestry.findIndex((info, index) => index > 0 && LAUNCHER.test(info.name));
  return launcher < 0 ? ancestry : ancestry.slice(0, launcher);
}

/** The nearest multiplexer, terminal or login server, unless a program below it has a window. */
async function paneOwner(
  ancestry: readonly ProcessInfo[],
  probe: Probe,
): Promise<ProcessInfo | undefined> {
  const index = ancestry.findIndex((info, at) => at > 0 && asPaneOwner(info));
  if (index < 0) return undefined;
  const below = ancestry.slice(0, index);
  const onOneDevice = below.every((info) => info.tty && info.tty === below[0]?.tty);
  const windows = onOneDevice ? [] : await probe.windows().catch(() => []);
  const hasOwnWindow = windows.some((window) => below.some((info) => info.pid === window.pid));
  return hasOwnWindow ? undefined : ancestry[index];
}

function locateByVariables({ tty, cwd, env }: Place): Location {
  const clues = { processes: [], owner: undefined, tty, cwd, env };
  const location = { clues, ancestry: [], embedded: false };
  const terminal = TERMINALS.find((candidate) => candidate.claims?.(env));
  // An editor passes on the variables of the pane that it was started from.
  const inEditor = terminal?.project && !tty;
  const multiplexer = MULTIPLEXERS.find((candidate) => candidate.claims(env));
  if (multiplexer && !inEditor) return { ...location, multiplexer };
  return tty ? { ...location, offDesktop: "closed" } : { ...location, terminal };
}

function asPaneOwner({ name, tty }: ProcessInfo): ShownBy | undefined {
  if (REMOTE_LOGIN.test(name)) return { offDesktop: "remote" };
  const multiplexer = MULTIPLEXERS.find((candidate) => candidate.process.test(name));
  // A client has the server's name, and a terminal besides.
  if (multiplexer && !tty) return { multiplexer };
  const terminal = TERMINALS.find((candidate) => candidate.process.test(name));
  return terminal && { terminal };
}

function cluesOf(
  place: Place,
  processes: readonly ProcessInfo[],
  owner: ProcessInfo | undefined,
  { table }: Probe,
): PaneClues {
  const ownersChild = owner ? processes.at(-1) : undefined;
  const variables = (info: ProcessInfo | undefined) =>
    info && table.env(info.pid, TERMINAL_VARIABLES);
  let env: PaneClues["env"] | undefined;
  return {
    processes,
    owner,
    tty: ownersChild?.tty ?? processes[0]?.tty ?? place.tty,
    cwd: place.cwd,
    inEditor: place.inEditor,
    inApp: place.inApp,
    get env() {
      // The owner's child has the variables as the owner set them.
      env ??= { ...variables(processes[0]), ...place.env, ...variables(ownersChild) };
      return env;
    },
  };
}
