import { join } from "node:path";
import type { Platform } from "./platform.ts";
import { windowsProcesses } from "./windows/processes.ts";

export const windows: Platform = {
  name: "windows",
  posix: false,
  homeVariable: "USERPROFILE",
  folders(home, env) {
    const folder = join(env.LOCALAPPDATA || join(home, "AppData", "Local"), "Beckon");
    return { settings: folder, state: folder };
  },
  applicationData: (home, env) => env.APPDATA || join(home, "AppData", "Roaming"),
  reportsAppends: true,
  processes: windowsProcesses,
  // Unlike `cmd /c start`, this does not take an `&` in the address for the end of the command.
  openers: (url) => [["rundll32.exe", "url.dll,FileProtocolHandler", url]],
};
