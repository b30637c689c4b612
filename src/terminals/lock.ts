import { platform } from "../platform/current.ts";
import { call, followService, property, systemBus } from "../system/bus.ts";
import type { ProcessTable } from "../system/processes.ts";
import { repeatedSearch } from "../watch/process-search.ts";

const LOCKERS =
  /^(swaylock|hyprlock|gtklock|waylock|i3lock|slock|xsecurelock|xlock|physlock|kscreenlocker_g)/;
const SAVERS = ["org.freedesktop", "org.gnome", "org.xfce", "org.cinnamon", "org.mate"].map(
  (maker) => `${maker}.ScreenSaver`,
);
const LOGIN_SESSION = {
  name: "org.freedesktop.login1",
  path: "/org/freedesktop/login1/session/auto",
  interface: "org.freedesktop.login1.Session",
};
const runningLockers = repeatedSearch(({ name }) => LOCKERS.test(name));
/** Whether each screen saver runs, as the bus tells. Some are started only to lock the screen. */
const saversRunning = new Map<string, boolean>();

/**
 * On Linux the window behind a lock screen may still be called the front one. On macOS and Windows
 * the lock screen is itself in front, so nothing needs asking.
 */
export async function screenLocked(table: ProcessTable): Promise<boolean> {
  if (platform.name !== "linux") return false;
  const answers = await Promise.allSettled([
    ...SAVERS.filter(mayRun).map((name) =>
      call({ name, path: `/${name.replaceAll(".", "/")}`, interface: name }, "GetActive"),
    ),
    property({ ...LOGIN_SESSION, bus: systemBus() }, "LockedHint"),
  ]);
  if (answers.some((answer) => answer.status === "fulfilled" && answer.value === true)) return true;
  return runningLockers(table).length > 0;
}

function mayRun(saver: string): boolean {
  return saversRunning.getOrInsertComputed(saver, () => {
    followService(saver, (bus, running) => saversRunning.set(saver, running || bus === null));
    return true;
  });
}
