import type { Config } from "../config/schema.ts";
import { platform } from "../platform/current.ts";
import { withBus } from "../system/bus.ts";
import type { Channel, ChannelOptions } from "./channel.ts";
import { openDbus } from "./dbus.ts";

export interface Backend {
  /** Its value in the `notifier` setting. */
  name: Exclude<Config["notifier"], "auto">;
  isAvailable(): Promise<boolean>;
  open(options: ChannelOptions): Promise<Channel>;
}

/** Best first. */
const BACKENDS: readonly Backend[] = [
  {
    name: "dbus",
    isAvailable: async () => platform.hasSessionBus && (await withBus(async () => true)) === true,
    open: openDbus,
  },
  {
    name: "node-notifier",
    isAvailable: async () => true,
    // The library is large, and most Linux desktops never need it.
    open: async (options) => (await import("./node-notifier.ts")).openNodeNotifier(options),
  },
];

/** The back end that the setting names, or for "auto" the first that is available. */
export async function chooseBackend(setting: Config["notifier"]): Promise<Backend> {
  for (const backend of BACKENDS) {
    const isChosen = setting === "auto" ? await backend.isAvailable() : setting === backend.name;
    if (isChosen) return backend;
  }
  throw new Error(`there is no notifier for ${JSON.stringify(setting)}`);
}
