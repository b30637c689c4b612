import { platform } from "../platform/current.ts";
import { call, property, systemBus } from "../system/bus.ts";
import type { ProcessTable } from "../system/processes.ts";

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
/** For each pid, how often it was found to be no locker. */
const timesRead = new WeakMap<ProcessTable, Map<number, number>>();

/**
 * On Linux the window behind a lock screen may still be called the front one. On macOS and Windows
 * the lock screen is itself in front, so nothing needs asking.
 */
export async function screenLocked(table: ProcessTable): Promise<boolean> {
  if (platform.name !== "linux") return false;
  const answers = await Promise.allSettled([
    ...SAVERS.map((name) =>
      call({ name, path: `/${name.replaceAll(".", "/")}`, interface: name }, "GetActive"),
    ),
    property({ ...LOGIN_SESSION, bus: systemBus() }, "LockedHint"),
  ]);
  if (answers.some((answer) => answer.status === "fulfilled" && answer.value === true)) return true;
  return lockerRuns(table);
}

/** Reads only new processes, twice each: a locker has its starter's name for a moment. */
function lockerRuns(table: ProcessTable): boolean {
  const before = timesRead.get(table);
  const now = new Map<number, number>();
  let found = false;
  for (const pid of table.pids()) {
    const times = before?.get(pid) ?? 0;
    const isLocker = times < 2 && LOCKERS.test(table.get(pid)?.name ?? "");
    now.set(pid, isLocker ? 0 : times + 1);
    found ||= isLocker;
  }
  timesRead.set(table, now);
  return found;
}
