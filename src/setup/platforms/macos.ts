import { join } from "node:path";
import { plistValue } from "../../platform/macos/plist.ts";
import { userHome } from "../../platform/paths.ts";
import { fileItem } from "./file-item.ts";
import { jobLines, launchd } from "./macos-app.ts";
import type { LoginItem, PlatformSetup } from "./platform-setup.ts";
import { posixSetup } from "./posix.ts";

export const macosSetup: PlatformSetup = {
  ...posixSetup,
  loginItem: launchAgent,
  serviceManager: launchd,
};

function launchAgent(launcher: string): LoginItem {
  const program = plistValue(launcher);
  const file = join(userHome(), "Library", "LaunchAgents", "beckon-tray.plist");
  return fileItem([file], jobLines(launcher), (text) => text.includes(program));
}
