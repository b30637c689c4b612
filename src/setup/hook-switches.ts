import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import type { CommandHooks, OffSwitch } from "../agents/agent-setup.ts";
import { valueAt } from "../agents/fields.ts";
import { parseJsonc } from "../config/jsonc.ts";
import { type Disk, textOn } from "../system/disk.ts";
import { localDisk } from "./settings-file.ts";

/** The setting in a profile that keeps the agent from running Beckon's hooks, with its file. */
export function switchedOffBy(
  hooks: CommandHooks,
  folder: string,
): Required<OffSwitch> | undefined {
  return hooks.offSwitches
    ?.map((each) => ({ ...each, file: join(folder, each.file ?? hooks.file) }))
    .find(({ file, setting, off }) => {
      const value = valueAt(settingsIn(file), ...setting.split("."));
      return Array.isArray(value) ? value.includes(off) : value === off;
    });
}

/** Whatever can be read of a settings file. */
export function settingsIn(file: string, disk: Disk = localDisk): unknown {
  const text = textOn(disk, file);
  try {
    return file.endsWith(".toml") ? parseToml(text) : parseJsonc(text).value;
  } catch {
    return undefined;
  }
}
