import * as z from "zod/mini";
import { callExtension, extensionRemedy, isGnome } from "../../gnome-shell/client.ts";
import { call } from "../../system/bus.ts";
import { Failure } from "../../system/errors.ts";
import { itemsOf, textField } from "../programs.ts";
import type { Desktop, Window } from "./desktop.ts";
import { windowSchema } from "./window-schema.ts";

/** Another maker's extension, which serves where Beckon's own does not run. */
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

const windowCallsSchema = z.object({
  id: z.number(),
  pid: z.number(),
  title: textField,
  focus: z.catch(z.boolean(), false),
  wm_class: textField,
});

export const gnome: Desktop = {
  name: "GNOME on Wayland",
  detect: (env) => Boolean(env.WAYLAND_DISPLAY) && isGnome(env),
  windows: () =>
    listByOwnExtension()
      .catch(listByWindowCalls)
      .catch(() => {
        throw new Failure("GNOME lets only its extensions raise a window", extensionRemedy());
      }),
  raise: ({ id }) =>
    callExtension("Activate", id).catch(() => call(WINDOW_CALLS, "Activate", "u", Number(id))),
  idleMs: async () => Number(await call(IDLE, "GetIdletime")),
};

async function listByOwnExtension(): Promise<Window[]> {
  return itemsOf(windowSchema, await callExtension("ListWindows"));
}

async function listByWindowCalls(): Promise<Window[]> {
  const windows = itemsOf(windowCallsSchema, await call(WINDOW_CALLS, "List"));
  return windows.map(({ id, pid, title, focus, wm_class }) => ({
    id: String(id),
    pid,
    title,
    front: focus,
    app: wm_class,
  }));
}
