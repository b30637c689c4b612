import type { Desktop } from "./desktop.ts";
import { gnome } from "./gnome.ts";
import { hyprland } from "./hyprland.ts";
import { kde } from "./kde.ts";
import { macos } from "./macos.ts";
import { niri } from "./niri.ts";
import { otherWayland } from "./other-wayland.ts";
import { sway } from "./sway.ts";
import { windows } from "./windows.ts";
import { x11 } from "./x11.ts";

/** The first that detects itself wins. X11 is last: under Wayland it knows only some windows. */
const DESKTOPS: readonly Desktop[] = [
  macos,
  windows,
  sway,
  hyprland,
  niri,
  kde,
  gnome,
  otherWayland,
  x11,
];

export const NO_DESKTOP = {
  cause: "No desktop was detected",
  remedy: "Start Beckon from inside your desktop session.",
};

export function currentDesktop(): Desktop | undefined {
  return DESKTOPS.find((desktop) => desktop.detect(process.env));
}
