// node-notifier's programs, for a single-file build alone. The package exports no path to them, hence the relative ones.
import { join } from "node:path";
import { unpack } from "../system/unpack.ts";

/** Writes out this platform's program and gives its path. */
export async function unpackNotifier(home: string): Promise<string | undefined> {
  const folder = join(home, "helpers");
  if (process.platform === "win32") {
    const toast = await import(
      "../../node_modules/node-notifier/vendor/snoreToast/snoretoast-x64.exe",
      {
        with: { type: "file" },
      }
    );
    return unpack(toast.default, join(folder, "snoretoast-x64.exe"));
  }
  if (process.platform === "darwin") {
    // The bundle is signed, so every file of it must be there.
    const { BUNDLE } = await import("./terminal-notifier.ts");
    const contents = join(folder, "terminal-notifier.app", "Contents");
    for (const [name, source] of Object.entries(BUNDLE)) unpack(source, join(contents, name));
    return join(contents, "MacOS", "terminal-notifier");
  }
  return undefined;
}
