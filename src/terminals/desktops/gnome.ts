import { call } from "../../system/bus.ts";
import { Failure } from "../../system/errors.ts";
import type { Desktop } from "../layers.ts";
import { records, text } from "../programs.ts";

const WINDOW_CALLS = {
  name: "org.gnome.Shell",
  path: "/org/gnome/Shell/Extensions/Windows",
  interface: "org.gnome.Shell.Extensions.Windows",
};
const IDLE = {
  name: "org.gnome.Mutter.IdleMonitor",
  path: "/org/gnome/Mutter/IdleMonitor/Core",
  interface: "org.gnome.Mutter.IdleMonitor",
};

export const gnome: Desktop = {
  name: "GNOME on Wayland",
  detect: (env) => Boolean(env.WAYLAND_DISPLAY) && /gnome/i.test(env.XDG_CURRENT_DESKTOP ?? ""),
  async windows() {
    const listed = await call(WINDOW_CALLS, "List").catch(() => {
      throw new Failure(
        "GNOME lets only its extensions raise a window",
        'Install "Window Calls" from extensions.gnome.org.',
      );
    });
    return records(listed).map((window) => ({
      id: text(window.id),
      pid: Number(window.pid),
      title: text(window.title),
      front: window.focus === true,
      app: text(window.wm_class),
    }));
  },
  raise: ({ id }) => call(WINDOW_CALLS, "Activate", "u", Number(id)),
  idleMs: async () => Number(await call(IDLE, "GetIdletime")),
};
