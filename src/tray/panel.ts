// Whether a Linux panel is there to take an icon, and what to tell the user if none is.
import { isGnome } from "../gnome-shell/client.ts";
import { followService } from "../system/bus.ts";
import { type Backend, type BackendOptions, STARTING, type Status } from "./backend.ts";

/** The service through which a Linux panel takes icons. */
export const PANEL_SERVICE = "org.kde.StatusNotifierWatcher";

export const NO_DISPLAY: Status = {
  ok: false,
  detail: "There is no display for the icon",
  remedy:
    "Start Beckon inside your desktop session, or use `beckon start --no-tray` " +
    "and `beckon status`.",
};

/** Why no panel can be reached. */
export function panelFault(hasBus: boolean): Status {
  const hasDisplay = process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  if (!hasDisplay) return NO_DISPLAY;
  if (!hasBus)
    return {
      ok: false,
      detail: "The session bus cannot be reached, and with it no panel",
      remedy: "Start Beckon inside your desktop session, where DBUS_SESSION_BUS_ADDRESS is set.",
    };
  if (isGnome())
    return {
      ok: false,
      detail: "GNOME has no tray",
      remedy: 'Set `tray` in config.json to "auto", or add the AppIndicator extension.',
    };
  return {
    ok: false,
    detail: "No panel offers a StatusNotifier tray yet",
    remedy: "If no icon appears, add a tray to your panel, or show `beckon status` in your bar.",
  };
}

/** Corrects the status of a back end that calls itself ready whether or not a panel shows it. */
export function checkedAgainstPanel(
  start: (options: BackendOptions) => Backend,
): (options: BackendOptions) => Backend {
  return (options) => {
    let own: Status = STARTING;
    let fault: Status | null = null;
    const report = () => options.onStatus(own.ok && fault ? fault : own);
    const backend = start({
      ...options,
      onStatus(status) {
        own = status;
        report();
      },
    });
    const stopFollowing = followService(PANEL_SERVICE, (bus, running) => {
      fault = running ? null : panelFault(bus !== null);
      report();
    });
    return {
      ...backend,
      async stop() {
        await Promise.all([stopFollowing(), backend.stop()]);
      },
    };
  };
}
