import { isGnome } from "../gnome-shell/client.ts";
import { platform } from "../platform/current.ts";
import type { BackendKind } from "./backend.ts";
import { startDbusTray } from "./dbus-tray.ts";
import { startGnomeTray } from "./gnome-tray.ts";
import { checkedAgainstPanel } from "./panel.ts";

// systray2 brings its own dependencies, so it is loaded only where it is used.
const loadSystray = async () => (await import("./systray.ts")).startSystray;

/** Best first. */
const BACKENDS: readonly BackendKind[] = [
  {
    name: "appkit",
    platforms: ["macos"],
    // It brings the pictures, which other platforms need not read.
    load: async () => (await import("./appkit/backend.ts")).startAppKit,
  },
  { name: "dbus", platforms: ["linux"], load: async () => startDbusTray },
  {
    name: "gnome",
    platforms: ["linux"],
    suitsDesktop: isGnome,
    load: async () => startGnomeTray,
  },
  {
    name: "systray2",
    platforms: ["linux"],
    load: async () => checkedAgainstPanel(await loadSystray()),
  },
  { name: "systray2", platforms: ["macos", "windows"], load: loadSystray },
];

/** The back end for a value of the `tray` setting, and for "auto" also its fallback. */
export function backendsFor(setting: string): { main?: BackendKind; fallback?: BackendKind } {
  const suitable = BACKENDS.filter(
    (kind) => kind.platforms.includes(platform.name) && (kind.suitsDesktop?.() ?? true),
  );
  if (setting === "auto") return { main: suitable[0], fallback: suitable[1] };
  return { main: [...suitable, ...BACKENDS].find((kind) => kind.name === setting) };
}
