import { call, property, systemBus } from "../system/bus.ts";
import type { ProcessTable } from "../system/processes.ts";

const LOCKERS =
  /^(swaylock|hyprlock|gtklock|waylock|i3lock|slock|xsecurelock|xlock|physlock|kscreenlocker_g)/;
const SAVERS = ["org.freedesktop", "org.gnome", "org.xfce", "org.cinnamon", "org.mate"].map(
  (maker) => `${maker}.ScreenSaver`,
);

/** On macOS and Windows the lock screen is itself the front window; on Linux the window behind it may still be called so. */
export async function screenLocked(table: ProcessTable): Promise<boolean> {
  if (process.platform !== "linux") return false;
  const answers = await Promise.allSettled([
    ...SAVERS.map((name) =>
      call({ name, path: `/${name.replaceAll(".", "/")}`, interface: name }, "GetActive"),
    ),
    property(
      {
        bus: systemBus(),
        name: "org.freedesktop.login1",
        path: "/org/freedesktop/login1/session/auto",
        interface: "org.freedesktop.login1.Session",
      },
      "LockedHint",
    ),
  ]);
  if (answers.some((answer) => answer.status === "fulfilled" && answer.value === true)) return true;
  return table.all().some(({ name }) => LOCKERS.test(name));
}
