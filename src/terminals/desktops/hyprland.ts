import * as z from "zod/mini";
import { parseJson } from "../../system/encoding.ts";
import { run } from "../../system/run.ts";
import { itemsOf, output, textField } from "../programs.ts";
import type { Desktop } from "./desktop.ts";

const Client = z.object({
  address: z.string().check(z.regex(/^0x[\da-f]+$/)),
  pid: z.number(),
  title: textField,
  class: textField,
  mapped: z.optional(z.boolean()),
});
const ActiveWindow = z.pick(Client, { address: true });

export const hyprland: Desktop = {
  name: "Hyprland",
  detect: (env) => Boolean(env.HYPRLAND_INSTANCE_SIGNATURE),
  async windows() {
    const [clients, active] = await Promise.all([
      output(["hyprctl", "-j", "clients"]),
      output(["hyprctl", "-j", "activewindow"]),
    ]);
    // The window focused last is not in front while an empty workspace is, so the list's
    // own order does not tell.
    const front = ActiveWindow.safeParse(parseJson(active)).data?.address;
    return itemsOf(Client, clients)
      .filter(({ mapped }) => mapped !== false)
      .map((client) => ({
        id: client.address,
        pid: client.pid,
        title: client.title,
        front: client.address === front,
        app: client.class,
      }));
  },
  async raise({ id }) {
    // A Lua configuration (0.55) takes only the second form. A refusal can exit 0, so the word
    // "ok" decides.
    const { stdout } = await run(["hyprctl", "dispatch", "focuswindow", `address:${id}`]);
    if (stdout.trim() !== "ok")
      await run(["hyprctl", "dispatch", `hl.dsp.focus({ window = "address:${id}" })`]);
  },
};
