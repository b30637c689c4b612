import * as z from "zod/mini";
import { itemsOf, output, textField } from "../programs.ts";
import type { Desktop } from "./desktop.ts";

const NiriWindow = z.object({
  id: z.number(),
  pid: z.catch(z.number(), 0),
  title: textField,
  app_id: textField,
  is_focused: z.boolean(),
});

export const niri: Desktop = {
  name: "niri",
  detect: (env) => Boolean(env.NIRI_SOCKET),
  async windows() {
    const listed = await output(["niri", "msg", "--json", "windows"]);
    return itemsOf(NiriWindow, listed).map(({ id, pid, title, app_id, is_focused }) => ({
      id: `${id}`,
      pid,
      title,
      front: is_focused,
      app: app_id,
    }));
  },
  raise: ({ id }) => output(["niri", "msg", "action", "focus-window", "--id", id]),
};
