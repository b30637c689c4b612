import { lineage, type ProcessInfo } from "../system/processes.ts";
import { TERMINALS } from "./apps/index.ts";
import type { Multiplexer, Seat, Tab, Terminal } from "./layers.ts";
import { MULTIPLEXERS } from "./multiplexers/index.ts";
import { type Place, TERMINAL_VARIABLES } from "./place.ts";
import { REMOTE_LOGIN } from "./programs.ts";
import type { Survey } from "./survey.ts";

/** What directly shows a place. With none of multiplexer, terminal and `away`, it is a window of unknown make, or nothing. */
export interface Location {
  seat: Seat;
  /** The whole ancestry, nearest first. */
  ancestry: readonly ProcessInfo[];
  multiplexer?: Multiplexer;
  terminal?: Terminal;
  /** It is shown where no desktop reaches, or its terminal has closed. */
  away?: "remote" | "console" | "closed";
  /** A program with a terminal of its own (an editor, `script`) stands between it and its host. */
  relayed: boolean;
}

/** Bounds a walk outward through multiplexers, whose client may sit in one of their own panes. */
export const MOST_NESTED = 5;

// These start terminals and own windows, and never show a terminal themselves.
const LAUNCHER =
  /^(explorer|plasmashell|krunner|gnome-shell|cinnamon|xfdesktop|nautilus|nemo|caja|thunar|\w+-?panel)$/i;

/** Ancestry decides; variables are believed only when no process is left, since they are inherited. */
export async function locate(place: Place, survey: Survey): Promise<Location> {
  const whole = ancestryOf(place, survey);
  if (whole.length === 0) return byVariables(place);
  const launcher = whole.findIndex((info, index) => index > 0 && LAUNCHER.test(info.name));
  const ancestry = launcher < 0 ? whole : whole.slice(0, launcher);
  const index = ancestry.findIndex((info, at) => at > 0 && roleOf(info));
  const below = ancestry.slice(0, index);
  const host = index > 0 && !(await ownWindowAmong(below, survey)) ? ancestry[index] : undefined;
  const line = host ? below : ancestry;
  const seat = seatOf(place, line, host, survey);
  const relayed = new Set(line.flatMap((info) => info.tty ?? [])).size > 1;
  if (host) return { seat, ancestry, relayed, ...roleOf(host) };
  if (/^\/dev\/tty\d+$/.test(ancestry[0]?.tty ?? ""))
    return { seat, ancestry, relayed, away: "console" };
  // An editor that runs as plain `java` is known only by its variables.
  return {
    seat,
    ancestry,
    relayed,
    terminal: TERMINALS.find((terminal) => terminal.project && terminal.claims?.(seat.env)),
  };
}

/** A multiplexer's client, as the place to be found in the next layer out. */
export function clientPlace(pid: number, inner: Place): Place {
  return { pid, tty: null, cwd: inner.cwd, env: {} };
}

/** The terminal's tab, if the terminal tells. */
export async function tabOf({ terminal, seat }: Location, survey: Survey): Promise<Tab | null> {
  return (await terminal?.find?.(seat, survey).catch(() => null)) ?? null;
}

function ancestryOf(place: Place, survey: Survey): ProcessInfo[] {
  const { table } = survey;
  const own = place.pid === null ? [] : lineage(table, place.pid);
  const tty = place.tty ?? own[0]?.tty;
  // On another device, the pid has gone to another process.
  const alive = own[0] && (own[0].tty ?? tty) === tty ? own : [];
  if (!tty || alive.slice(1).some(roleOf)) return alive;
  const holder = survey.ttys().find((held) => held.tty === tty);
  if (!holder || alive.some((info) => info.pid === holder.pid)) return alive;
  // A device's number is given out again, and then its shell's variables differ from the place's.
  const theirs = Object.entries(table.env(holder.pid, TERMINAL_VARIABLES));
  const reused =
    Object.keys(place.env).length > 0 && theirs.some(([name, value]) => place.env[name] !== value);
  return reused ? alive : lineage(table, holder.pid);
}

function byVariables({ tty, cwd, env }: Place): Location {
  const location = {
    seat: { line: [], host: undefined, tty, cwd, env },
    ancestry: [],
    relayed: false,
  };
  const terminal = TERMINALS.find((candidate) => candidate.claims?.(env));
  // An editor passes on the variables of the pane that it was started from.
  const multiplexer =
    terminal?.project && !tty ? undefined : MULTIPLEXERS.find((candidate) => candidate.claims(env));
  if (multiplexer) return { ...location, multiplexer };
  return tty ? { ...location, away: "closed" } : { ...location, terminal };
}

function roleOf({
  name,
  tty,
}: ProcessInfo): Pick<Location, "multiplexer" | "terminal" | "away"> | undefined {
  if (REMOTE_LOGIN.test(name)) return { away: "remote" };
  // A client has the server's name, and a terminal besides.
  const multiplexer = tty
    ? undefined
    : MULTIPLEXERS.find((candidate) => candidate.process.test(name));
  if (multiplexer) return { multiplexer };
  const terminal = TERMINALS.find((candidate) => candidate.process.test(name));
  return terminal && { terminal };
}

/** Whether a program with a window, started from the host's pane, is what really shows the process. */
async function ownWindowAmong(line: readonly ProcessInfo[], survey: Survey): Promise<boolean> {
  if (line.every((info) => info.tty && info.tty === line[0]?.tty)) return false;
  const windows = await survey.windows().catch(() => []);
  return windows.some((window) => line.some((info) => info.pid === window.pid));
}

function seatOf(
  place: Place,
  line: readonly ProcessInfo[],
  host: ProcessInfo | undefined,
  { table }: Survey,
): Seat {
  const first = host ? line.at(-1) : undefined;
  const variables = (info: ProcessInfo | undefined) =>
    info && table.env(info.pid, TERMINAL_VARIABLES);
  let env: Seat["env"] | undefined;
  return {
    line,
    host,
    tty: first?.tty ?? line[0]?.tty ?? place.tty,
    cwd: place.cwd,
    get env() {
      // The host's own child has the variables as the host set them.
      env ??= { ...variables(line[0]), ...place.env, ...variables(first) };
      return env;
    },
  };
}
