// The remote engine's half of focus and presence: from an agent's pane out to the ssh login that
// shows it.
import { placeOf } from "../../engine/place.ts";
import type { Row } from "../../sessions/row.ts";
import type { ProcessInfo, ProcessTable } from "../../system/processes.ts";
import { focus } from "../../terminals/focus.ts";
import { clientPlace, locate, MAX_NESTED } from "../../terminals/locate.ts";
import type { Place } from "../../terminals/place.ts";
import { Probe } from "../../terminals/probe.ts";
import { REMOTE_LOGIN } from "../../terminals/programs.ts";
import { markTitle } from "../../terminals/title-probe.ts";
import { loginIn, type Peer } from "../place.ts";
import type { Login, Selection } from "../protocol.ts";

/** A marker goes after this long, even if the link has dropped meanwhile. */
const MARK_LIMIT_MS = 5000;
const THROUGH_A_PIPE: Peer = { address: "", port: 0 };

type Shown = Peer & Pick<Login, "terminal" | "shell">;

export async function selectPane(row: Row | undefined, table: ProcessTable): Promise<Selection> {
  const place = row && placeOf(row);
  if (!place) {
    const reopen = row?.surroundings.reopen;
    return { where: "", logins: [], attach: reopen && !reopen.startsAgent ? reopen.command : null };
  }
  const probe = new Probe(table);
  const { multiplexer, clues } = await locate(place, probe);
  const pane = await multiplexer?.find(clues, probe).catch(() => null);
  if (pane) await focus(place, table);
  const [logins = []] = await loginsShowing([place], table);
  return { where: pane?.where ?? "", logins, attach: pane?.attach ?? null };
}

/** For each place, the logins in which it has the keyboard. */
export function loginsShowing(
  places: readonly (Place | null)[],
  table: ProcessTable,
): Promise<Login[][]> {
  const probe = new Probe(table);
  return Promise.all(
    places.map(async (place) => {
      const showing = place ? await outward(place, probe, 0).catch(() => []) : [];
      return showing.map((login) => {
        const { address, port } = login;
        const fromThere = allLogins(probe).filter((peer) => peer.address === address);
        const count = showing.filter((peer) => peer.address === address).length;
        const sharesPort = fromThere.filter((peer) => peer.port === port).length > 1;
        return { ...login, allAlike: address !== "" && count >= fromThere.length, sharesPort };
      });
    }),
  );
}

/** Returns what puts the title back. */
export function markLogin(terminal: string, marker: string, table: ProcessTable): () => void {
  const info = table.get(Number.parseInt(terminal, 10));
  let restore = info?.tty && idOf(info) === terminal ? markTitle(info.tty, marker) : undefined;
  const unmark = (): void => {
    restore?.();
    restore = undefined;
  };
  setTimeout(unmark, MARK_LIMIT_MS).unref();
  return unmark;
}

const idOf = ({ pid, start }: ProcessInfo): string => `${pid}:${start}`;

/** This user's logins that have a terminal, also those whose client has silently gone. */
function allLogins(probe: Probe): Peer[] {
  const { table } = probe;
  return probe.once("logins", () =>
    probe
      .ttys()
      .filter(({ ancestors: [parent = 0] }) => REMOTE_LOGIN.test(table.get(parent)?.name ?? ""))
      .flatMap(({ pid }) => peerOf(pid, table) ?? []),
  );
}

function peerOf(pid: number, table: ProcessTable): Peer | undefined {
  return loginIn(table.env(pid, ["SSH_CONNECTION"]).SSH_CONNECTION);
}

async function outward(place: Place, probe: Probe, depth: number): Promise<Shown[]> {
  const { multiplexer, clues, offDesktop, terminal, embedded } = await locate(place, probe);
  if (embedded || depth >= MAX_NESTED) return [];
  if (multiplexer) {
    const viewers = (await (await multiplexer.find(clues, probe))?.viewers()) ?? [];
    const each = viewers.map(async (pid) => {
      await probe.table.refresh(pid);
      return outward(clientPlace(pid, place), probe, depth + 1);
    });
    return (await Promise.all(each)).flat();
  }
  const outermost = clues.tty && clues.processes.findLast(({ tty }) => tty === clues.tty);
  const named = outermost ? { terminal: idOf(outermost), shell: outermost.pid } : {};
  // Nothing in a container shows who holds the other end of a terminal.
  if (outermost && !offDesktop && !terminal) return [{ ...THROUGH_A_PIPE, ...named }];
  if (offDesktop !== "remote") return [];
  // The variable of an agent in a multiplexer is that of the login which started the server. Here
  // the process sits in the login itself.
  const [peer] = clues.processes.flatMap(({ pid }) => peerOf(pid, probe.table) ?? []);
  return peer ? [{ ...peer, ...named }] : [];
}
