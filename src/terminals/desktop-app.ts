// A conversation in an agent's own desktop application, which shows it by a link.
import type { Location } from "./locate.ts";
import { ownWindows } from "./own-window.ts";
import type { Probe } from "./probe.ts";
import { openLink } from "./programs.ts";
import { type Outcome, raiseWindow } from "./raise.ts";

/** Null if no such application runs it. A link tells nothing back, so only the window is claimed. */
export async function showInApp(location: Location, probe: Probe): Promise<Outcome | null> {
  const { inApp, tty } = location.clues;
  if (!inApp || tty !== null || location.terminal) return null;
  const { all } = await ownWindows(location, probe);
  const window = all.find(({ app = "", pid, consoles }) => {
    const names = [app, probe.table.get(pid)?.name ?? ""];
    return !consoles?.length && names.some((name) => inApp.app.test(name));
  });
  const link = window && inApp.link();
  if (!link || !(await openLink(link))) return null;
  // A link may leave the application behind other windows.
  const front = await probe.again().front();
  if (front?.pid !== window.pid) await raiseWindow(window, probe, null);
  return { reached: "window", remedy: null, alone: true };
}
