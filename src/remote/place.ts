import type { ProcessTable } from "../system/processes.ts";
import { type Place, TERMINAL_VARIABLES } from "../terminals/place.ts";
import { only } from "../terminals/programs.ts";
import { repeatedSearch } from "../watch/process-search.ts";
import { OWN_MARK } from "./ssh.ts";

/** One of the user's logins from this machine: an ssh, or one into a container. */
export interface SshClient {
  pid: number;
  destination: string;
  place: Place;
}

/** The client's side of a connection. */
export interface Peer {
  address: string;
  port: number;
}

/** Windows' processes have no terminal device. */
const mayBeClients = repeatedSearch(({ name, tty }) => tty !== null || /^ssh\.exe$/i.test(name));

const ENTERS_CONTAINERS = /^(docker|podman|nerdctl|kubectl)$/;

export async function sshClients(
  table: ProcessTable,
  withContainers = false,
): Promise<SshClient[]> {
  await table.refresh();
  return mayBeClients(table).flatMap(({ pid, name, tty }) => {
    const isClient = /^ssh(\.exe)?$/i.test(name);
    const isInContainer = withContainers && ENTERS_CONTAINERS.test(name);
    const destination = isClient ? loginDestination(table.argv(pid)) : isInContainer ? "" : null;
    if (destination === null) return [];
    const place = { pid, tty, cwd: table.cwd(pid), env: table.env(pid, TERMINAL_VARIABLES) };
    return { pid, destination, place };
  });
}

/**
 * The client that holds a login's port. NAT, a jump host or a shared connection hides the port, and
 * then it is the only client that names `host`.
 */
export async function clientOf(
  port: number | undefined,
  host: string | null,
  clients: readonly SshClient[],
  table: ProcessTable,
): Promise<SshClient | undefined> {
  const pids = clients.map(({ pid }) => pid);
  const holder = port && pids.length > 0 ? await table.holderOfPort(port, pids) : null;
  const named = host === null ? [] : clientsNaming(host, clients);
  return clients.find(({ pid }) => pid === holder) ?? only(named);
}

export function clientsNaming(host: string, clients: readonly SshClient[]): SshClient[] {
  return clients.filter(({ destination }) => machineOf(destination) === machineOf(host));
}

/** The client's side of a value of SSH_CONNECTION. */
export function loginIn(sshConnection = ""): Peer | undefined {
  const [, address, port] = /^(\S+) (\d{1,5}) \S+ \d+$/.exec(sshConnection) ?? [];
  return address ? { address, port: Number(port) } : undefined;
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
