// GNOME with no extension lists no windows. There a click's token lets a terminal raise its own.
import { offerToken, takeToken } from "../gnome-shell/activation.ts";
import { cancelToken } from "../gnome-shell/cancel-token.ts";
import { extensionRemedy } from "../gnome-shell/client.ts";
import { platform } from "../platform/current.ts";
import type { ProcessTable } from "../system/processes.ts";
import { TERMINALS } from "./apps/index.ts";
import type { Terminal } from "./layers.ts";
import { type Location, locate } from "./locate.ts";
import type { FocusResult, Place } from "./place.ts";
import { Probe } from "./probe.ts";
import { type HeldTty, sinceKeyMs } from "./ttys.ts";

/** Null if this way is not needed, or not open. */
export async function raiseByToken(
  location: Location,
  probe: Probe,
): Promise<Omit<FocusResult, "where"> | null> {
  const { terminal, clues } = location;
  if (!terminal?.raiseWithToken || (await listsWindows(probe))) return null;
  const token = takeToken();
  if (!token) return null;
  const reached = await terminal.raiseWithToken(clues, token.value, probe).catch((error) => {
    // It goes back, for `settleToken`.
    offerToken(token);
    throw error;
  });
  if (reached === "pane") return { reached, remedy: null };
  const cause = `${terminal.name} shows only the tab that was used last`;
  return { reached, remedy: reached === "window" ? `${cause}.` : `${cause}. ${extensionRemedy()}` };
}

/** Whether a click that leads to any of these places would use its token. Null is no place. */
export async function wouldUseToken(
  places: readonly (Place | null)[],
  table: ProcessTable,
): Promise<boolean> {
  const probe = new Probe(table);
  if (places.length === 0 || (await listsWindows(probe))) return false;
  for (const place of places) {
    const location = place && (await locate(place, probe));
    const takesToken = location?.multiplexer
      ? allTerminalsTakeTokens(probe)
      : location?.terminal?.raiseWithToken;
    if (!takesToken) return false;
  }
  return true;
}

/** For the end of every click: a token that is left over must not keep the pointer busy. */
export async function settleToken(): Promise<void> {
  const token = takeToken();
  if (!token) return;
  const isUsed = token.tookKeyboard && (await raiseLastTerminal(token.value).catch(() => false));
  if (!isUsed) cancelToken(token.value);
}

/** With no extension, only raising a window gives the keyboard back. */
async function raiseLastTerminal(token: string): Promise<boolean> {
  const probe = new Probe(platform.processes());
  if (await listsWindows(probe)) return false;
  const [last] = panesOfTerminals(probe)
    .filter(({ terminal }) => terminal.raiseWithToken)
    .sort((one, other) => sinceKeyMs(one.tty) - sinceKeyMs(other.tty));
  if (!last) return false;
  const { clues } = await locate({ pid: last.pid, tty: last.tty, cwd: null, env: {} }, probe);
  await last.terminal.raiseWithToken?.(clues, token, probe);
  return true;
}

/** Which terminal will show a multiplexer's pane is known only once the pane is selected. */
function allTerminalsTakeTokens(probe: Probe): boolean {
  const panes = panesOfTerminals(probe);
  return panes.length > 0 && panes.every(({ terminal }) => terminal.raiseWithToken);
}

function panesOfTerminals(probe: Probe): (HeldTty & { terminal: Terminal })[] {
  return probe.ttys().flatMap((held) => {
    const owner = probe.table.get(held.ancestors[0] ?? 0)?.name ?? "";
    const terminal = TERMINALS.find(({ process }) => process.test(owner));
    return terminal ? { ...held, terminal } : [];
  });
}

function listsWindows(probe: Probe): Promise<boolean> {
  return probe.windows().then(
    () => true,
    () => false,
  );
}
