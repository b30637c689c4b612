import { join } from "node:path";
import { readText } from "../system/files.ts";
import { identityHealth } from "./macos/identity.ts";
import { macosProcesses } from "./macos/processes.ts";
import type { Platform } from "./platform.ts";

export const macos: Platform = {
  name: "macos",
  posix: true,
  applicationData,
  reportsAppends: false,
  hasSessionBus: false,
  // The notification carries the sound: `afplay` would be heard during a Focus.
  soundPlayers: () => [],
  voices: (words) => [{ command: ["say", "-f", "-"], input: words }],
  keepAwake: () => ["caffeinate", "-i", "cat"],
  async doNotDisturb(home) {
    // The file lists each Focus that was switched on by hand. Reading it needs Full Disk Access.
    const assertions = readText(join(home, "Library", "DoNotDisturb", "DB", "Assertions.json"));
    return /"storeAssertionRecords"\s*:\s*\[\s*\{/.test(assertions);
  },
  processes,
  health: () => [processes().health, identityHealth()],
  openers: (url, env) => [...(env.BROWSER ? [[env.BROWSER, url]] : []), ["open", url]],
};

let table: ReturnType<typeof macosProcesses> | undefined;

/** There is one table, so that its health is that of the table in use. */
function processes(): NonNullable<typeof table> {
  table ??= macosProcesses();
  return table;
}

function applicationData(home: string): string {
  return join(home, "Library", "Application Support");
}
