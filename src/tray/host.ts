import type { Status } from "./backend.ts";

/** The service through which a Linux panel takes icons. */
export const WATCHER = "org.kde.StatusNotifierWatcher";

export const NO_DISPLAY: Status = {
  ok: false,
  detail: "There is no display for the icon",
  remedy:
    "Start Beckon inside your desktop session, or use `beckon start --no-tray` and `beckon status`.",
};

/** Why no panel can be reached on Linux. */
export function hostFault(hasBus: boolean): Status {
  if (!process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return NO_DISPLAY;
  if (!hasBus) {
    const remedy =
      "Start Beckon inside your desktop session, where DBUS_SESSION_BUS_ADDRESS is set.";
    return { ok: false, detail: "The session bus cannot be reached, and with it no panel", remedy };
  }
  return {
    ok: false,
    detail: "No panel offers a StatusNotifier tray yet",
    remedy:
      "If no icon appears, add a tray to your panel (GNOME: the AppIndicator extension), or show `beckon status` in your bar.",
  };
}
