import { run } from "../../system/run.ts";
import type { PaneClues } from "../layers.ts";
import type { Probe } from "../probe.ts";
import { programOf } from "../programs.ts";

export interface TmuxServer {
  program: string;
  /** Empty for the default socket. */
  socket: string;
}

/** One pane in one session: a window can be linked into several. */
export interface TmuxPane {
  id: string;
  pid: number;
  tty: string;
  index: string;
  window: string;
  windowIndex: string;
  session: string;
  sessionName: string;
  title: string;
  serverPid: number;
  /** It is the active pane of its session's current window. */
  active: boolean;
  windowName: string;
  /** tmux, or a program in it, chooses the window's name. */
  namesItself: boolean;
}

export interface TmuxClient {
  pid: number;
  tty: string;
  session: string;
  pane: string;
  /** The time of its last input, in seconds since the epoch. */
  activity: number;
  /** That input was a key, pressed just now. */
  typing: boolean;
}

export interface TmuxState {
  panes: TmuxPane[];
  clients: TmuxClient[];
}

const PANE_FIELDS = [
  "pane_id",
  "pane_pid",
  "pane_tty",
  "pane_index",
  "window_id",
  "window_index",
  "session_id",
  "pid",
  "session_name",
  "pane_title",
  "pane_active",
  "window_active",
  "automatic-rename",
  "allow-rename",
  "window_name",
] as const;
const CLIENT_FIELDS = [
  "client_pid",
  "client_tty",
  "session_id",
  "pane_id",
  "client_activity",
  "client_created",
  "client_flags",
] as const;

type Line<Fields extends readonly string[]> = Record<Fields[number], string>;

/** Runs commands in one call, and gives their output; null if one fails. */
export async function tmuxRun(
  { program, socket }: TmuxServer,
  commands: readonly (readonly string[])[],
): Promise<string | null> {
  // tmux takes a semicolon at the end of any word for the end of the command.
  const words = commands
    .flatMap((command) => [";", ...command.map((word) => word.replace(/;$/, "\\;"))])
    .slice(1);
  // Without -u, and with no locale as in a login item, tmux prints "_" for all but ASCII.
  const { ok, stdout } = await run([program, "-u", ...(socket ? ["-S", socket] : []), ...words], {
    env: { TMUX: undefined, TMUX_PANE: undefined },
  });
  return ok ? stdout : null;
}

export function serverOf(clues: PaneClues, probe: Probe): TmuxServer {
  // TMUX is "socket,pid,session", and the socket's path may hold commas itself.
  const named = () => ({
    program: programOf(clues.owner, "tmux"),
    socket: clues.env.TMUX?.replace(/,\d+,-?\d+$/, "") ?? "",
  });
  return clues.owner ? probe.once(`tmux server ${clues.owner.pid}`, named) : named();
}

export function stateOf(server: TmuxServer, probe: Probe): Promise<TmuxState> {
  return probe.once(`tmux ${server.socket}`, () => readState(server));
}

/** The pane, once for each session that has it. A pane's id counts only if no process can tell. */
export function panesOf(clues: PaneClues, { panes }: TmuxState): TmuxPane[] {
  if (clues.owner) return panes.filter((pane) => pane.pid === clues.processes.at(-1)?.pid);
  // Ids start again with each server.
  const serverPid = Number(clues.env.TMUX?.split(",").at(-2));
  const isSame = (pane: TmuxPane) =>
    pane.serverPid === serverPid && (!clues.tty || pane.tty === clues.tty);
  return panes.filter((pane) => pane.id === clues.env.TMUX_PANE && isSame(pane));
}

async function readState(server: TmuxServer): Promise<TmuxState> {
  const listed = await tmuxRun(server, [
    ["list-panes", "-a", "-F", formatOf("pane", PANE_FIELDS)],
    ["list-clients", "-F", formatOf("client", CLIENT_FIELDS)],
  ]);
  return {
    panes: linesOf("pane", PANE_FIELDS, listed ?? "").map(paneOf),
    clients: linesOf("client", CLIENT_FIELDS, listed ?? "")
      // A control client, as iTerm2's, draws panes elsewhere, and a suspended one draws none.
      .filter((line) => !/control-mode|suspended/.test(line.client_flags))
      .map(clientOf),
  };
}

function formatOf(kind: string, fields: readonly string[]): string {
  return [kind, ...fields.map((field) => `#{${field}}`)].join("\t");
}

function linesOf<Fields extends readonly string[]>(
  kind: string,
  fields: Fields,
  listed: string,
): Line<Fields>[] {
  return listed.split("\n").flatMap((line) => {
    const [first, ...values] = line.split("\t");
    const named = fields.map((field, index) => [field, values[index] ?? ""]);
    return first === kind ? [Object.fromEntries(named)] : [];
  });
}

function paneOf(line: Line<typeof PANE_FIELDS>): TmuxPane {
  return {
    id: line.pane_id,
    pid: Number(line.pane_pid),
    tty: line.pane_tty,
    index: line.pane_index,
    window: line.window_id,
    windowIndex: line.window_index,
    session: line.session_id,
    sessionName: line.session_name,
    title: line.pane_title,
    serverPid: Number(line.pid),
    active: line.pane_active === "1" && line.window_active === "1",
    windowName: line.window_name,
    namesItself: line["automatic-rename"] === "1" || line["allow-rename"] === "1",
  };
}

function clientOf(line: Line<typeof CLIENT_FIELDS>): TmuxClient {
  const activity = Number(line.client_activity);
  const isRecent = Date.now() / 1000 - activity < 2;
  // A terminal's answers to a new client are input too, and so is its report of lost focus.
  const wasKey =
    activity > Number(line.client_created) + 2 && line.client_flags.includes("focused");
  return {
    pid: Number(line.client_pid),
    tty: line.client_tty,
    session: line.session_id,
    pane: line.pane_id,
    activity,
    typing: isRecent && wasKey,
  };
}
