import { join } from "node:path";
import { ask, NotRunning } from "../http/client.ts";
import { beckonPaths } from "../platform/paths.ts";
import { cancelRestarts } from "../setup/keep-alive.ts";
import { launcherPath } from "../setup/launcher.ts";
import { platformSetup } from "../setup/platforms/current.ts";
import { takeLock } from "../store/lock.ts";
import { Failure } from "../system/errors.ts";
import type { Command } from "./command.ts";

const stop: Command = async () => {
  console.log((await stopWatcher()) ? "Beckon has stopped." : "Beckon is not running.");
  return 0;
};

export default stop;

/** False if none was running. */
export async function stopWatcher(): Promise<boolean> {
  cancelRestarts(beckonPaths());
  const stopping = await ask<{ pid: number }>("POST", "/v1/stop", undefined, {
    timeoutMs: 3000,
  }).catch((error) => {
    if (!(error instanceof NotRunning)) throw error;
  });
  // The watcher gives up its lock last. Once that is free, a new start succeeds.
  for (let tries = 0; stopping && !isLockFree(); tries++) {
    if (tries > 20)
      throw new Failure(`Beckon (pid ${stopping.pid}) has not stopped.`, "End that process.");
  }
  // After a crash, a restart may be on its way.
  const manager = platformSetup.serviceManager;
  if (manager?.manages(launcherPath())) await manager.unload();
  return stopping !== undefined;
}

/** Waits a moment for the lock. */
function isLockFree(): boolean {
  const lock = takeLock(join(beckonPaths().home, "lock"));
  lock?.release();
  return lock !== null;
}
