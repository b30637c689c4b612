import { join } from "node:path";
import { plistValue } from "../../platform/macos/plist.ts";
import { userHome } from "../../platform/paths.ts";
import type { Extra } from "../extra.ts";
import { fileItem } from "./file-item.ts";
import { jobLines, launchd } from "./macos-app.ts";
import type { PlatformSetup } from "./platform-setup.ts";
import { posixSetup } from "./posix.ts";

export const macosSetup: PlatformSetup = {
  ...posixSetup,
  loginItem: launchAgent,
  serviceManager: launchd,
};

function launchAgent(launcher: string): Omit<Extra, "label"> {
  const program = plistValue(launcher);
  const file = join(userHome(), "Library", "LaunchAgents", "beckon-tray.plist");
  return fileItem([file], jobLines(launcher), (text) => text.includes(program));
}
