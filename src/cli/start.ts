import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { relaunchWithFlags, wasRelaunched } from "../app/engine-flags.ts";
import { UPGRADE_PART } from "../app/upgrade.ts";
import { liveEndpoint } from "../http/client.ts";
import type { Endpoint } from "../http/endpoint.ts";
import { beckonPaths } from "../platform/paths.ts";
import { cancelRestarts } from "../setup/keep-alive.ts";
import { takeLock } from "../store/lock.ts";
import { Failure, messageOf } from "../system/errors.ts";
import { waitFor } from "../system/wait.ts";
import type { Command } from "./command.ts";
import { startDetached, startManaged } from "./detach.ts";
import { healthReport } from "./health.ts";

const ICON_LIMIT_MS = 5000;

const start: Command = async ({ options }) => {
  const flags = options["no-tray"] ? ["--no-tray"] : [];
  if (options.detach) return sayStarted(await startDetached(flags));
  const isRelaunch = wasRelaunched();
  // A script that starts Beckon expects it to stay in the foreground, and so does launchd.
  const isByHand = process.stdout.isTTY && flags.length === 0 && !isRelaunch;
  const managed = isByHand ? await startManaged() : null;
  if (managed) return sayStarted(managed);
  const paths = beckonPaths();
  const lock = await Promise.try(() => {
    mkdirSync(paths.home, { recursive: true, mode: 0o700 });
    return takeLock(join(paths.home, "lock"));
  }).catch((error) => {
    throw new Failure(
      `Cannot use ${paths.home}: ${messageOf(error)}`,
      "Make it writable, or set BECKON_HOME to a folder that is.",
    );
  });
  if (!lock) return sayWhere();
  // Beckon may have been started in a project's folder, which it must neither keep busy nor read.
  if (process.env.BECKON_HOME) process.env.BECKON_HOME = paths.home;
  process.chdir(paths.home);
  // A relaunch releases the lock, and the new program takes it again.
  if (!isRelaunch) relaunchWithFlags(["start", ...flags]);
  // Loaded only now, or the whole program would be loaded both before and after the relaunch.
  const { runApp } = await import("../app/app.ts");
  await runApp(paths, !options["no-tray"]);
  cancelRestarts(paths);
  lock.release();
  return 0;
};

export default start;

/** The watcher has no terminal in which to say why it has no icon, so that is said here. */
async function sayStarted({ url, pid }: Endpoint): Promise<number> {
  console.log(`Beckon is running at ${url} (pid ${pid}).`);
  const hasIconSettled = async () => {
    const report = await healthReport().catch(() => undefined);
    const tray = report?.health.find(({ part }) => part === "tray");
    if (tray && !tray.ok) console.log(`${tray.detail}. ${tray.remedy}`);
    return tray?.detail !== "starting";
  };
  await waitFor(hasIconSettled, { everyMs: 200, limitMs: ICON_LIMIT_MS });
  return 0;
}

async function sayWhere(): Promise<number> {
  // The other one may have started a moment ago.
  const endpoint = await waitFor(liveEndpoint, { everyMs: 50, limitMs: 5000 });
  console.log(
    `Beckon is already running${endpoint ? ` at ${endpoint.url} (pid ${endpoint.pid})` : ""}.`,
  );
  const report = await healthReport(2000).catch(() => undefined);
  const upgrade = report?.health.find(({ part }) => part === UPGRADE_PART);
  if (upgrade) console.log(`${upgrade.detail}. ${upgrade.remedy}`);
  return 0;
}
