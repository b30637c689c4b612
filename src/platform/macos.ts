import { join } from "node:path";
import { macosProcesses } from "./macos/processes.ts";
import type { Platform } from "./platform.ts";

export const macos: Platform = {
  name: "macos",
  posix: true,
  homeVariable: "HOME",
  folders(home) {
    const folder = join(applicationData(home), "Beckon");
    return { settings: folder, state: folder };
  },
  applicationData,
  reportsAppends: false,
  processes: macosProcesses,
  openers: (url, env) => [...(env.BROWSER ? [[env.BROWSER, url]] : []), ["open", url]],
};

function applicationData(home: string): string {
  return join(home, "Library", "Application Support");
}
