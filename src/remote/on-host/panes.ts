// The remote engine's half of focus and presence: from an agent's pane out to the ssh login that
// shows it.
import { placeOf } from "../../engine/place.ts";
import type { Row } from "../../sessions/row.ts";
import type { ProcessTable } from "../../system/processes.ts";
import { focus } from "../../terminals/focus.ts";
import { clientPlace, locate, MAX_NESTED } from "../../terminals/locate.ts";
import type { Place } from "../../terminals/place.ts";
import { Probe } from "../../terminals/probe.ts";
import { REMOTE_LOGIN } from "../../terminals/programs.ts";
import { loginIn, type Peer } from "../place.ts";
import type { Login, Selection } from "../protocol.ts";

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
      return showing.map(({ address, port }) => {
        const fromThere = allLogins(probe).filter((peer) => peer.address === address);
        const count = showing.filter((peer) => peer.address === address).length;
        return { address, port, allAlike: count >= fromThere.length };
      });
    }),
  );
}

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

async function outward(place: Place, probe: Probe, depth: number): Promise<Peer[]> {
  const { multiplexer, clues, offDesktop, embedded } = await locate(place, probe);
  if (embedded || depth >= MAX_NESTED) return [];
  if (multiplexer) {
    const viewers = (await (await multiplexer.find(clues, probe))?.viewers()) ?? [];
    const each = viewers.map(async (pid) => {
      await probe.table.refresh(pid);
      return outward(clientPlace(pid, place), probe, depth + 1);
    });
    return (await Promise.all(each)).flat();
  }
  if (offDesktop !== "remote") return [];
  // The variable of an agent in a multiplexer is that of the login which started the server. Here
  // the process sits in the login itself.
  return clues.processes.flatMap(({ pid }) => peerOf(pid, probe.table) ?? []).slice(0, 1);
}
