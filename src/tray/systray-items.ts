// What systray2's helper is told on each platform.
import type { Menu, MenuItem } from "systray2";
import { ico, png } from "../../icons/images.json";
import { dots } from "../../icons/pixmaps.json";
import type { Platform } from "../platform/platform.ts";
import type { Status } from "./backend.ts";
import type { Face } from "./face.ts";
import { type Entry, isEnabled } from "./menu-entry.ts";
import type { Placed } from "./systray-slots.ts";

/** systray2 has another helper program on each platform, and they differ in these ways. */
interface Traits {
  icons: Record<Face["icon"], string>;
  /** On Windows, hiding an item destroys its submenu and shifts its neighbours. */
  canHideItems: boolean;
  needsDisplayVariable: boolean;
  spell(entry: Entry): Pick<MenuItem, "title" | "checked" | "icon">;
  /** What to do on a machine that cannot run an x86-64 program. */
  otherCpuRemedy: string;
}

export const TRAITS: Record<Platform["name"], Traits> = {
  macos: {
    icons: png,
    canHideItems: true,
    needsDisplayVariable: false,
    // The helper cannot take a picture away, so an item with no dot gets an empty one.
    spell: ({ label, checked, dot }) => ({ title: label, checked, icon: dots[dot ?? "none"] }),
    otherCpuRemedy:
      "Install Rosetta with `softwareupdate --install-rosetta`, " +
      "or show `beckon status --format swiftbar` in SwiftBar.",
  },
  windows: {
    icons: ico,
    canHideItems: false,
    needsDisplayVariable: false,
    spell: ({ label, checked }) => ({ title: label.replaceAll("&", "&&"), checked }),
    otherCpuRemedy:
      "Windows 11 can emulate it; on Windows 10 use `beckon open` and `beckon status`.",
  },
  linux: {
    icons: png,
    canHideItems: true,
    needsDisplayVariable: true,
    spell({ label, checked }) {
      // The library's own tick grows with each update.
      const tick = checked === undefined ? "" : checked ? "☑ " : "☐ ";
      // GTK eats underscores, doubled or not, so a look-alike stands in.
      return { title: tick + label.replaceAll("_", "ˍ") };
    },
    otherCpuRemedy: 'Set "tray" to "dbus" in config.json, which needs no helper.',
  },
};

export function iconOf({ icon, summary: tooltip }: Face, platform: Platform): Menu {
  return { icon: TRAITS[platform.name].icons[icon], title: "", tooltip, items: [] };
}

/** One slot without its children: an update that names them shows the hidden ones too. */
export function itemOf({ slot, entry }: Placed, platform: Platform): MenuItem {
  if (slot === "separator") return { title: "<SEPARATOR>", tooltip: "" };
  if (!entry) return { title: "", tooltip: "", hidden: true };
  return { tooltip: "", enabled: isEnabled(entry), ...TRAITS[platform.name].spell(entry) };
}

/** Why the helper does not run, and what works instead. Its three programs are all x86-64. */
export function helperFault(cause: string, platform: Platform, arch: string): Status {
  const fault = (detail: string, remedy: string): Status => ({
    ok: false,
    detail: `The tray helper ${detail}`,
    remedy,
  });
  if (arch !== "x64") {
    return fault(
      `is an x86-64 program, and did not run on this ${arch} machine (${cause})`,
      TRAITS[platform.name].otherCpuRemedy,
    );
  }
  if (cause.includes("shared libraries")) {
    return fault(
      `lacks a library (${cause})`,
      "Install GTK 3 and AppIndicator (Debian: libayatana-appindicator3-1).",
    );
  }
  return fault(
    `is not running (${cause})`,
    "Beckon keeps trying to start it. Meanwhile use `beckon open` or `beckon status`.",
  );
}
