// Finds a pane in a terminal that tells each pane's folder but not its device. Two panes can share
// a folder, so the device is given a unique one for a moment.
import { pathToFileURL } from "node:url";
import { waitFor } from "../../system/wait.ts";
import { writeTo } from "../write-to.ts";

export interface ListedPane {
  key: string;
  /** Its device, or else its folder. */
  spot: string;
}

/** The key of the pane on this device. `before` is the present list, and `list` gives a new one. */
export async function keyByMarker(
  tty: string,
  cwd: string | null,
  before: readonly ListedPane[],
  list: () => Promise<ListedPane[]>,
): Promise<string | undefined> {
  const marker = `/beckon-${crypto.randomUUID()}`;
  if (!writeTo(tty, setFolder(marker))) return undefined;
  const marked = async () => (await list()).find(({ spot }) => spot === marker)?.key;
  const key = await waitFor(marked, { everyMs: 100, limitMs: 1000 });
  // New tabs open in that folder, so the marker must not stay.
  writeTo(tty, setFolder(before.find((pane) => pane.key === key)?.spot || cwd || "/"));
  return key;
}

/** OSC 7. It gets no answer, so nothing reaches the agent's input. */
function setFolder(path: string): string {
  return `\x1b]7;file://localhost${pathToFileURL(path).pathname}\x07`;
}
