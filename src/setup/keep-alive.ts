// The launcher starts a watcher again after a crash, for as long as this file is in Beckon's
// folder.
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Paths } from "../platform/paths.ts";

export const KEEP_ALIVE_FILE = "keep-alive";
/** The wait before a restart starts at one second and doubles, up to this. */
export const LONGEST_WAIT_SECONDS = 256;

export function cancelRestarts({ home }: Paths): void {
  rmSync(join(home, KEEP_ALIVE_FILE), { force: true });
}
