import type { Desktop } from "../layers.ts";
import { output, records, text } from "../programs.ts";

export const niri: Desktop = {
  name: "niri",
  detect: (env) => Boolean(env.NIRI_SOCKET),
  windows: async () =>
    records(await output(["niri", "msg", "--json", "windows"])).map((window) => ({
      id: text(window.id),
      pid: Number(window.pid),
      title: text(window.title),
      front: window.is_focused === true,
      app: text(window.app_id),
    })),
  raise: ({ id }) => output(["niri", "msg", "action", "focus-window", "--id", id]),
};
