import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { relaunchLean, stayLean, wasRelaunched } from "../app/engine-flags.ts";
import { liveEndpoint } from "../http/client.ts";
import { beckonPaths } from "../platform/paths.ts";
import { takeLock } from "../store/lock.ts";
import { Failure, messageOf } from "../system/errors.ts";
import type { Command } from "./command.ts";

const start: Command = async ({ options }) => {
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
  // The folder that Beckon was started in may be somebody's project: it is neither held on to nor read.
  if (process.env.BECKON_HOME) process.env.BECKON_HOME = paths.home;
  process.chdir(paths.home);
  // The lock ends with the program, so the relaunched one takes it anew.
  if (wasRelaunched()) stayLean();
  else relaunchLean(["start", ...(options["no-tray"] ? ["--no-tray"] : [])]);
  await (await import("../app/app.ts")).runApp(paths, !options["no-tray"]);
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
