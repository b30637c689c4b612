// Whether a Linux panel is there to take an icon, and what to tell the user if none is.
import { followService } from "../system/bus.ts";
import type { Backend, BackendOptions, Status } from "./backend.ts";

/** The service through which a Linux panel takes icons. */
export const PANEL_SERVICE = "org.kde.StatusNotifierWatcher";

export const NO_DISPLAY: Status = {
  ok: false,
  detail: "There is no display for the icon",
  remedy:
    "Start Beckon inside your desktop session, or use `beckon start --no-tray` and `beckon status`.",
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
    let own: Status = { ok: true, detail: "starting" };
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
