import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { relaunchWithFlags, shrinkPeriodically, wasRelaunched } from "../app/engine-flags.ts";
import { liveEndpoint } from "../http/client.ts";
import { beckonPaths } from "../platform/paths.ts";
import { cancelRestarts } from "../setup/keep-alive.ts";
import { takeLock } from "../store/lock.ts";
import { Failure, messageOf } from "../system/errors.ts";
import type { Command } from "./command.ts";
import { startDetached } from "./detach.ts";

const start: Command = async ({ options }) => {
  const flags = options["no-tray"] ? ["--no-tray"] : [];
  if (options.detach) {
    const { url, pid } = await startDetached(flags);
    console.log(`Beckon is running at ${url} (pid ${pid}).`);
    return 0;
  }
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
  if (wasRelaunched()) shrinkPeriodically();
  else relaunchWithFlags(["start", ...flags]);
  // Loaded only now, or the whole program would be loaded both before and after the relaunch.
  const { runApp } = await import("../app/app.ts");
  await runApp(paths, !options["no-tray"]);
  cancelRestarts(paths);
  lock.release();
  return 0;
};

export default start;

async function sayWhere(): Promise<number> {
  // The other one may have started a moment ago.
  for (let tries = 0; tries < 100 && !(await liveEndpoint()); tries++) await Bun.sleep(50);
  const endpoint = await liveEndpoint();
  console.log(
    `Beckon is already running${endpoint ? ` at ${endpoint.url} (pid ${endpoint.pid})` : ""}.`,
  );
  return 0;
}
