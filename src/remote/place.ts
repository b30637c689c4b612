import type { ProcessTable } from "../system/processes.ts";
import { type Place, TERMINAL_VARIABLES } from "../terminals/place.ts";
import { OWN_MARK } from "./ssh.ts";

/**
 * The local ssh client that a remote session is shown in. `env` is the session's own, from the
 * other side.
 */
export async function remotePlace(
  host: string,
  env: Record<string, string>,
  table: ProcessTable,
): Promise<Place | null> {
  await table.refresh();
  const logins = table
    .all()
    // Windows' processes have no terminal device.
    .filter(({ name, tty }) => (name === "ssh" && tty !== null) || name.toLowerCase() === "ssh.exe")
    .map((info) => ({ ...info, destination: loginDestination(table.argv(info.pid)) }))
    .filter(({ destination }) => destination !== null);
  const port = Number(/^\S+ (\d{1,5}) \S+ \d+$/.exec(env.SSH_CONNECTION ?? "")?.[1]);
  const pids = logins.map(({ pid }) => pid);
  const holder = port && pids.length > 0 ? await table.holderOfPort(port, pids) : null;
  // NAT, a jump host or a shared connection hides the port, and a tmux over there keeps that of an
  // older login.
  const named = logins.filter(
    ({ destination }) => machineOf(destination ?? "") === machineOf(host),
  );
  const found =
    logins.find(({ pid }) => pid === holder) ?? (named.length === 1 ? named[0] : undefined);
  if (!found) return null;
  return {
    pid: found.pid,
    tty: found.tty,
    cwd: table.cwd(found.pid),
    env: table.env(found.pid, TERMINAL_VARIABLES),
  };
}

const TAKES_VALUE = /[BbcDEeFIiJLlmOoPpQRSWw]/;
const SHOWS_NO_TERMINAL = /[fGNOsTW]/;

/** Where an ssh command line logs in to; null for a tunnel, a proxy or a file transfer. */
export function loginDestination(argv: readonly string[]): string | null {
  if (argv.at(-1) === OWN_MARK) return null;
  let destination: string | null = null;
  let flags = "";
  for (let index = 1; index < argv.length; index++) {
    const word = argv[index] ?? "";
    if (word.startsWith("-")) {
      const valued = word.search(TAKES_VALUE);
      flags += valued < 0 ? word : word.slice(0, valued + 1);
      if (valued === word.length - 1) index++;
    } else if (destination === null) destination = word;
    // A command gets no terminal without -t: that is how git and rsync call ssh.
    else return flags.includes("t") ? destination : null;
  }
  return SHOWS_NO_TERMINAL.test(flags) ? null : destination;
}

function machineOf(destination: string): string {
  const address = destination.startsWith("ssh://")
    ? destination.slice(6).replace(/(:\d+)?\/?$/, "")
    : destination;
  return address.slice(address.lastIndexOf("@") + 1).toLowerCase();
}
