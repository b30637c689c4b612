// Installs and removes Beckon's GNOME Shell extension.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildExtension } from "../gnome-shell/build.ts";
import { extensionFolder, isGnome } from "../gnome-shell/client.ts";
import { UUID } from "../gnome-shell/protocol.ts";
import { readText, writePrivate } from "../system/files.ts";
import { run } from "../system/run.ts";
import type { Extra } from "./extra.ts";

/** Defined in a single-file build, which has no source to build the extension from. */
declare const BUILT_EXTENSION: string | undefined;

const METADATA = {
  uuid: UUID,
  name: "Beckon",
  description: "Shows Beckon's count where there is no tray, and lets it raise a terminal.",
  "shell-version": ["46", "47", "48", "49", "50"],
};
const SCHEMA = "org.gnome.shell";

export const gnomeExtension: Extra = {
  label: "GNOME extension (icon and focus)",
  get place() {
    return extensionFolder();
  },
  serves: ["tray", "focus"],
  applies: () => isGnome(),

  /** One that the user has switched off counts as installed. */
  async state() {
    if (!existsSync(extensionFolder())) return "absent";
    const files = Object.entries(await extensionFiles());
    const isSame = files.every(([name, text]) => readText(join(extensionFolder(), name)) === text);
    return isSame ? "installed" : "outdated";
  },

  async install(): Promise<string> {
    const isUpdate = existsSync(extensionFolder());
    for (const [name, text] of Object.entries(await extensionFiles()))
      writePrivate(join(extensionFolder(), name), text);
    if (isUpdate) return "GNOME loads the new version of the extension at your next login.";
    const enabled =
      (await setListed("disabled-extensions", false)) &&
      (await setListed("enabled-extensions", true));
    if (!enabled) return `Log out and in again, then run \`gnome-extensions enable ${UUID}\`.`;
    const allOff = (await setting("disable-user-extensions")) === "true";
    return allOff
      ? "Extensions are switched off: switch them on in GNOME's Extensions, then log in again."
      : "Log out and in again, since GNOME loads a new extension only then.";
  },

  /** A running Shell follows the setting, and so drops the extension at once. */
  async remove(): Promise<void> {
    await setListed("enabled-extensions", false);
    await setListed("disabled-extensions", false);
    rmSync(extensionFolder(), { recursive: true, force: true });
  },
};

async function extensionFiles(): Promise<Record<string, string>> {
  const code = typeof BUILT_EXTENSION === "undefined" ? await buildExtension() : BUILT_EXTENSION;
  return {
    "metadata.json": `${JSON.stringify(METADATA, null, 2)}\n`,
    "extension.js": `// Written by Beckon. "beckon uninstall" removes it.\n${code}`,
  };
}

/**
 * Adds the extension to one of the Shell's lists, or takes it out. `gnome-extensions enable` would
 * refuse an extension that the running Shell has not loaded.
 */
async function setListed(key: string, wanted: boolean): Promise<boolean> {
  const list = await setting(key);
  if (list === null) return false;
  // The other entries are kept as gsettings has quoted them.
  const entries: string[] = list.match(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g) ?? [];
  const own = `'${UUID}'`;
  if (entries.includes(own) === wanted) return true;
  const next = wanted ? [...entries, own] : entries.filter((entry) => entry !== own);
  await run(["gsettings", "set", SCHEMA, key, `[${next.join(", ")}]`]);
  // A gsettings that cannot reach the settings' store reports success all the same.
  return (await setting(key))?.includes(own) === wanted;
}

async function setting(key: string): Promise<string | null> {
  const { ok, stdout } = await run(["gsettings", "get", SCHEMA, key]);
  return ok ? stdout.trim() : null;
}
