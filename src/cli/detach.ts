import { liveEndpoint } from "../http/client.ts";
import type { Endpoint } from "../http/endpoint.ts";
import { launcherPath, writeLauncher } from "../setup/launcher.ts";
import { platformSetup } from "../setup/platforms/current.ts";
import { Failure } from "../system/errors.ts";
import { selfCommand } from "../system/self.ts";
import { waitFor } from "../system/wait.ts";

const STARTING = { everyMs: 50, limitMs: 20_000 };

/** Starts a watcher that outlives this terminal, and waits until it answers. */
export async function startDetached(
  flags: readonly string[] = [],
  command: readonly string[] = selfCommand(),
): Promise<Endpoint> {
  const managed = flags.length === 0 ? await startManaged() : null;
  if (managed) return managed;
  const before = await liveEndpoint();
  const watcher = Bun.spawn([...command, "start", ...flags], {
    stdio: ["ignore", "ignore", "pipe"],
    detached: true,
    windowsHide: true,
  });
  const started = await waitFor(async () => {
    const hasEnded = watcher.exitCode !== null || watcher.signalCode !== null;
    // It ends well only if another watcher runs. Until then, an old endpoint may be a dead one's.
    const endpoint = await liveEndpoint();
    if (endpoint && (endpoint.pid !== before?.pid || watcher.exitCode === 0)) return endpoint;
    if (!hasEnded) return null;
    throw new Failure("Beckon did not start.", (await watcher.stderr.text()).trim());
  }, STARTING);
  if (started) return started;
  watcher.kill();
  throw new Failure("Beckon did not start in time.", "`beckon start` shows why.");
}

/** Starts the watcher as a login does. Null where there is no such route, or it has failed. */
export async function startManaged(): Promise<Endpoint | null> {
  const manager = platformSetup.serviceManager;
  if (!manager?.manages(launcherPath()) || (await liveEndpoint())) return null;
  if (!(await manager.start(writeLauncher()))) return null;
  const started = await waitFor(liveEndpoint, STARTING);
  if (started) return started;
  await manager.unload();
  return null;
}
