import { statSync } from "node:fs";
import { join } from "node:path";
import { type Paths, userHome } from "../platform/paths.ts";
import { readSmall, writePrivate } from "../system/files.ts";
import { POSIX_HOOK } from "./hook-posix.ts";
import { WINDOWS_HOOK, windowsHookCommand } from "./hook-windows.ts";

export { POSIX_HOOK };

export function hookPath(paths: Paths, platform: NodeJS.Platform = process.platform): string {
  return join(paths.home, platform === "win32" ? "hook.cmd" : "hook");
}

/** Brings the hook up to date. The agents' settings name only its path, so they outlive an upgrade. */
export function writeHook(paths: Paths, platform: NodeJS.Platform = process.platform): void {
  if (platform === "win32") {
    writeScript(join(paths.home, "hook.js"), WINDOWS_HOOK);
    writeScript(
      join(paths.home, "hook.toml"),
      "# Stands in for the bunfig.toml of the agent's folder.\n",
    );
  }
  writeScript(
    hookPath(paths, platform),
    platform === "win32" ? windowsHookCommand(process.execPath, userHome()) : POSIX_HOOK,
  );
}

/** Writes only what differs. */
export function writeScript(path: string, text: string): void {
  const current =
    readSmall(path)?.toString() === text &&
    (process.platform === "win32" || statSync(path).mode & 0o100);
  if (!current) writePrivate(path, text, 0o700);
}
