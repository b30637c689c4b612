import { parseJson } from "../../system/encoding.ts";
import { run } from "../../system/run.ts";
import type { Desktop } from "../layers.ts";
import { output, records, text } from "../programs.ts";

export const hyprland: Desktop = {
  name: "Hyprland",
  detect: (env) => Boolean(env.HYPRLAND_INSTANCE_SIGNATURE),
  async windows() {
    const [clients, active] = await Promise.all([
      output(["hyprctl", "-j", "clients"]),
      output(["hyprctl", "-j", "activewindow"]),
    ]);
    // The window focused last is not in front while an empty workspace is, so the list's own order does not tell.
    const front = records([parseJson(active)])[0]?.address;
    return records(clients)
      .filter(({ address, mapped }) => /^0x[\da-f]+$/.test(text(address)) && mapped !== false)
      .map((client) => ({
        id: text(client.address),
        pid: Number(client.pid),
        title: text(client.title),
        front: client.address === front,
        app: text(client.class),
      }));
  },
  async raise({ id }) {
    // A Lua configuration (0.55) takes only the second form. A refusal can exit 0, so the word "ok" decides.
    const { stdout } = await run(["hyprctl", "dispatch", "focuswindow", `address:${id}`]);
    if (stdout.trim() !== "ok")
      await run(["hyprctl", "dispatch", `hl.dsp.focus({ window = "address:${id}" })`]);
  },
};
