// A script at a fixed place that runs the current install. The login item names only this script,
// so it goes on working when Beckon is moved or upgraded.
import { join } from "node:path";
import { beckonPaths } from "../platform/paths.ts";
import { selfCommand } from "../system/self.ts";
import { writeScript } from "./hook-script.ts";
import { platformSetup } from "./platforms/current.ts";

export function launcherPath(): string {
  return join(beckonPaths().home, platformSetup.launcherFile);
}

export function writeLauncher(): string {
  const env = { ...process.env, BECKON_HOME: process.env.BECKON_HOME && beckonPaths().home };
  writeScript(launcherPath(), platformSetup.launcherText(selfCommand(), env));
  return launcherPath();
}
