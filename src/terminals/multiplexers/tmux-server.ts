import { run } from "../../system/run.ts";
import type { Seat } from "../layers.ts";
import { programOf } from "../programs.ts";
import type { Survey } from "../survey.ts";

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

const PANE =
  "pane_id pane_pid pane_tty pane_index window_id window_index session_id pid session_name pane_title";
const CLIENT =
  "client_pid client_tty session_id pane_id client_activity client_created client_flags";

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

export function serverOf(seat: Seat, survey: Survey): TmuxServer {
  // TMUX is "socket,pid,session", and the socket's path may hold commas itself.
  const named = () => ({
    program: programOf(seat.host, "tmux"),
    socket: seat.env.TMUX?.replace(/,\d+,-?\d+$/, "") ?? "",
  });
  return seat.host ? survey.once(`tmux server ${seat.host.pid}`, named) : named();
}

export async function readState(server: TmuxServer): Promise<TmuxState> {
  const format = (kind: string, fields: string) => `${kind}\t#{${fields.replaceAll(" ", "}\t#{")}}`;
  const listed = await tmuxRun(server, [
    ["list-panes", "-a", "-F", format("pane", PANE)],
    ["list-clients", "-F", format("client", CLIENT)],
  ]);
  const rows = (listed ?? "").split("\n").map((line) => line.split("\t"));
  return {
    panes: rows.filter((row) => row[0] === "pane").map(paneOf),
    // A control client, as iTerm2's, draws panes elsewhere than on its own terminal; a suspended one draws none.
    clients: rows
      .filter((row) => row[0] === "client" && !/control-mode|suspended/.test(row[7] ?? ""))
      .map(clientOf),
  };
}

/** The seat's pane, once for each session that has it. A pane's id counts only if no process can tell. */
export function panesOf(seat: Seat, { panes }: TmuxState): TmuxPane[] {
  if (seat.host) return panes.filter((pane) => pane.pid === seat.line.at(-1)?.pid);
  // Ids start again with each server.
  const serverPid = Number(seat.env.TMUX?.split(",").at(-2));
  const same = (pane: TmuxPane) =>
    pane.serverPid === serverPid && (!seat.tty || pane.tty === seat.tty);
  return panes.filter((pane) => pane.id === seat.env.TMUX_PANE && same(pane));
}

function paneOf(row: string[]): TmuxPane {
  const [
    ,
    id = "",
    pid,
    tty = "",
    index = "",
    window = "",
    windowIndex = "",
    session = "",
    server,
    sessionName = "",
  ] = row;
  const title = row.slice(10).join("\t");
  return {
    id,
    pid: Number(pid),
    tty,
    index,
    window,
    windowIndex,
    session,
    sessionName,
    title,
    serverPid: Number(server),
  };
}

function clientOf([
  ,
  pid,
  tty = "",
  session = "",
  pane = "",
  last,
  created,
  flags = "",
]: string[]): TmuxClient {
  const activity = Number(last);
  // A terminal's answers to a new client are input too, and so is its report that it has lost the keyboard.
  const typing =
    Date.now() / 1000 - activity < 2 && activity > Number(created) + 2 && flags.includes("focused");
  return { pid: Number(pid), tty, session, pane, activity, typing };
}
