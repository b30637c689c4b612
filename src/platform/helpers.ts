// The programs that systray2 and node-notifier ship. Each choice tests `process.platform` itself,
// so that a single-file build drops the other platforms' programs.
import { join } from "node:path";
import { unpack } from "../system/unpack.ts";

/** Writes systray2's program into `folder`, under the name that the library looks for. */
export async function unpackTrayHelper(folder: string): Promise<string> {
  if (process.platform === "darwin") {
    const file = await import("systray2/traybin/tray_darwin_release", { with: { type: "file" } });
    return unpack(file.default, join(folder, "tray_darwin_release"));
  } else if (process.platform === "win32") {
    const file = await import("systray2/traybin/tray_windows_release.exe", {
      with: { type: "file" },
    });
    return unpack(file.default, join(folder, "tray_windows_release.exe"));
  } else {
    const file = await import("systray2/traybin/tray_linux_release", { with: { type: "file" } });
    return unpack(file.default, join(folder, "tray_linux_release"));
  }
}

/** Writes node-notifier's program into `folder`. The package exports no path to its programs. */
export async function unpackNotifier(folder: string): Promise<string | undefined> {
  if (process.platform === "win32") {
    const file = await import(
      "../../node_modules/node-notifier/vendor/snoreToast/snoretoast-x64.exe",
      { with: { type: "file" } }
    );
    return unpack(file.default, join(folder, "snoretoast-x64.exe"));
  }
  if (process.platform === "darwin") {
    // The bundle is signed, so every file of it must be there.
    const { BUNDLE } = await import("./macos/notifier-bundle.ts");
    const contents = join(folder, "terminal-notifier.app", "Contents");
    for (const [name, source] of Object.entries(BUNDLE)) unpack(source, join(contents, name));
    return join(contents, "MacOS", "terminal-notifier");
  }
  return undefined;
}
