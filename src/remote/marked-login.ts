// Finds the client of a login that no port leads to. The host gives the login's terminal a title,
// and the client is the one in whose pane, tab or window that title appears.
import type { ProcessTable } from "../system/processes.ts";
import { waitFor } from "../system/wait.ts";
import { locate } from "../terminals/locate.ts";
import { newMarker } from "../terminals/marker.ts";
import { Probe } from "../terminals/probe.ts";
import { titleOf } from "../terminals/title.ts";
import { windowShowing, writeTitle } from "../terminals/title-probe.ts";
import type { SshClient } from "./place.ts";

/** A marker travels to the host and back. */
const ROUND_TRIP = { everyMs: 25, limitMs: 2000 };

/** `mark` sets the title on the host, and with null takes it away. */
export async function markedClient(
  clients: readonly SshClient[],
  mark: (marker: string | null) => void,
  table: ProcessTable,
): Promise<SshClient | undefined> {
  const probe = new Probe(table);
  const locations = await Promise.all(clients.map(({ place }) => locate(place, probe)));
  const titles = (now = probe.again()) =>
    Promise.all(locations.map((location) => titleOf(location, now).catch(() => null)));
  const before = await titles();
  const canRestore = locations.every(
    ({ terminal }, at) => terminal?.savesTitles || before[at] !== null,
  );
  if (clients.length === 0 || !canRestore) return undefined;

  const marker = newMarker();
  const sighting = async () => {
    const now = probe.again();
    const index = (await titles(now)).findIndex((title) => title?.includes(marker));
    const windows = await now.windows().catch(() => []);
    const window = windows.find(({ title }) => title.includes(marker));
    return index >= 0 || window ? { index, window } : undefined;
  };
  mark(marker);
  const seen = await waitFor(sighting, ROUND_TRIP);
  const [client, own] = seen ? [clients[seen.index], before[seen.index]] : [];
  // This serves a terminal that saves no titles.
  if (client?.place.tty && typeof own === "string") writeTitle(client.place.tty, own);
  mark(null);
  if (client || !seen) return client;

  // Only a window has shown it. A second marker, written here, tells which client that window has.
  await waitFor(async () => !(await sighting()), ROUND_TRIP);
  const windows = await Promise.all(locations.map((each) => windowShowing(each, probe.again())));
  return clients[windows.findIndex((window) => window?.id === seen.window?.id)];
}
