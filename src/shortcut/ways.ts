import { gnome } from "../terminals/desktops/gnome.ts";
import { hyprland } from "../terminals/desktops/hyprland.ts";
import { currentDesktop } from "../terminals/desktops/index.ts";
import { kde } from "../terminals/desktops/kde.ts";
import { macos } from "../terminals/desktops/macos.ts";
import { niri } from "../terminals/desktops/niri.ts";
import { otherWayland } from "../terminals/desktops/other-wayland.ts";
import { sway } from "../terminals/desktops/sway.ts";
import { windows } from "../terminals/desktops/windows.ts";
import { x11 } from "../terminals/desktops/x11.ts";
import type { Way } from "./grab.ts";

const WAYS = new Map([
  [macos, async () => (await import("./macos.ts")).macosKey],
  [windows, async () => (await import("./windows.ts")).windowsKey],
  [sway, async () => (await import("./by-hand.ts")).swayKey],
  [hyprland, async () => (await import("./by-hand.ts")).hyprlandKey],
  [niri, async () => (await import("./by-hand.ts")).niriKey],
  [kde, async () => (await import("./plasma.ts")).plasmaKey],
  [gnome, async () => (await import("./gnome.ts")).gnomeKey],
  [otherWayland, async () => (await import("./portal.ts")).portalKey],
  [x11, async () => (await import("./x11.ts")).x11Key],
]);

/** Undefined outside a desktop. */
export async function currentWay(): Promise<Way | undefined> {
  const desktop = currentDesktop();
  return desktop && WAYS.get(desktop)?.();
}
