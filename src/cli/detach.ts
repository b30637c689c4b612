import { liveEndpoint } from "../http/client.ts";
import type { Endpoint } from "../http/endpoint.ts";
import { launcherPath, writeLauncher } from "../setup/launcher.ts";
import { platformSetup } from "../setup/platforms/current.ts";
import { Failure } from "../system/errors.ts";
import { selfCommand } from "../system/self.ts";

const START_LIMIT_MS = 20_000;

/** Starts a watcher that outlives this terminal, and waits until it answers. */
export async function startDetached(flags: readonly string[] = []): Promise<Endpoint> {
  const managed = flags.length === 0 ? await startManaged() : null;
  if (managed) return managed;
  const before = await liveEndpoint();
  const watcher = Bun.spawn([...selfCommand(), "start", ...flags], {
    stdio: ["ignore", "ignore", "pipe"],
    detached: true,
    windowsHide: true,
  });
  const giveUpAt = Date.now() + START_LIMIT_MS;
  while (Date.now() < giveUpAt) {
    const hasEnded = watcher.exitCode !== null || watcher.signalCode !== null;
    // It ends well only if another watcher runs. Until then, an old endpoint may be a dead one's.
    const endpoint = await liveEndpoint();
    if (endpoint && (endpoint.pid !== before?.pid || watcher.exitCode === 0)) return endpoint;
    if (hasEnded) throw new Failure("Beckon did not start.", (await watcher.stderr.text()).trim());
    await Bun.sleep(50);
  }
  watcher.kill();
  throw new Failure("Beckon did not start in time.", "`beckon start` shows why.");
}

/** Starts the watcher as a login does. Null where there is no such route, or it has failed. */
export async function startManaged(): Promise<Endpoint | null> {
  const manager = platformSetup.serviceManager;
  if (!manager?.manages(launcherPath()) || (await liveEndpoint())) return null;
  if (!(await manager.start(writeLauncher()))) return null;
  const giveUpAt = Date.now() + START_LIMIT_MS;
  while (Date.now() < giveUpAt) {
    const endpoint = await liveEndpoint();
    if (endpoint) return endpoint;
    await Bun.sleep(50);
  }
  await manager.unload();
  return null;
}
