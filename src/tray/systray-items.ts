// What systray2's helper is told on each platform.
import type { Menu, MenuItem } from "systray2";
import { ico, png } from "../../icons/images.json";
import { dots } from "../../icons/pixmaps.json";
import type { Status } from "./backend.ts";
import type { Face } from "./face.ts";
import { isEnabled } from "./menu.ts";
import type { Placed } from "./systray-slots.ts";

export function iconOf({ icon, tooltip }: Face, platform: NodeJS.Platform): Menu {
  return { icon: (platform === "win32" ? ico : png)[icon], title: "", tooltip, items: [] };
}

/** One slot without its children: an update that names them shows the hidden ones too. */
export function itemOf({ slot, entry }: Placed, platform: NodeJS.Platform): MenuItem {
  if (slot === "separator") return { title: "<SEPARATOR>", tooltip: "" };
  if (!entry) return { title: "", tooltip: "", hidden: true };
  const item = { title: entry.label, tooltip: "", enabled: isEnabled(entry) };
  // The helper cannot take a picture away, so an item with no dot gets an empty one.
  if (platform === "darwin")
    return { ...item, checked: entry.checked, icon: dots[entry.dot ?? "none"] };
  if (platform === "win32")
    return { ...item, checked: entry.checked, title: entry.label.replaceAll("&", "&&") };
  // GTK eats underscores, doubled or not, so a look-alike stands in. The library's own tick grows with each update.
  const tick = entry.checked === undefined ? "" : entry.checked ? "☑ " : "☐ ";
  return { ...item, title: tick + entry.label.replaceAll("_", "ˍ") };
}

/** Why the helper does not run, and what works instead. Its three programs are all x86-64. */
export function helperFault(cause: string, platform: NodeJS.Platform, arch: string): Status {
  const fault = (detail: string, remedy: string): Status => ({
    ok: false,
    detail: `The tray helper ${detail}`,
    remedy,
  });
  if (arch !== "x64") {
    const remedies: Partial<Record<NodeJS.Platform, string>> = {
      darwin:
        "Install Rosetta with `softwareupdate --install-rosetta`, or show `beckon status --format swiftbar` in SwiftBar.",
      win32: "Windows 11 can emulate it; on Windows 10 use `beckon open` and `beckon status`.",
    };
    const remedy =
      remedies[platform] ?? 'Set "tray" to "dbus" in config.json, which needs no helper.';
    return fault(
      `is an x86-64 program, and did not run on this ${arch} machine (${cause})`,
      remedy,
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
