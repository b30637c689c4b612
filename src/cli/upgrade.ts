// The part of `install` that finishes an upgrade: the watcher, and the hosts.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { UPGRADE_PART } from "../app/upgrade.ts";
import { liveEndpoint, NotRunning } from "../http/client.ts";
import { beckonPaths } from "../platform/paths.ts";
import { type Remote, readRemotes } from "../remote/hosts.ts";
import { KEEP_ALIVE_FILE } from "../setup/keep-alive.ts";
import { writeLauncher } from "../setup/launcher.ts";
import { say } from "../setup/terminal-text.ts";
import { Failure } from "../system/errors.ts";
import type { Call } from "./command.ts";
import { startDetached } from "./detach.ts";
import { healthReport } from "./health.ts";
import { stopWatcher } from "./stop.ts";

/** Replaces a watcher that runs other code than this, and starts it the way that one was. */
export async function restartIfOld(): Promise<void> {
  const endpoint = await liveEndpoint();
  const report = await healthReport().catch((error) => {
    if (!(error instanceof NotRunning)) throw error;
  });
  if (!report) return;
  const detailOf = (name: string) => report.health.find(({ part }) => part === name)?.detail;
  if (endpoint?.version === version && !detailOf(UPGRADE_PART)) return;
  const flags = detailOf("tray")?.includes("--no-tray") ? ["--no-tray"] : [];
  const wasKeptAlive = existsSync(join(beckonPaths().home, KEEP_ALIVE_FILE));
  await stopWatcher();
  await startDetached(flags, wasKeptAlive ? [writeLauncher()] : undefined);
  say(`Beckon was restarted, and is now ${version}.`);
}

export function outdatedHosts(): Remote[] {
  return readRemotes(beckonPaths().home).filter(({ ssh }) => ssh && ssh.version !== version);
}

/** Runs `beckon remote` for the host as it was set up. Resolves to the step that is left, if any. */
export async function updateHost(
  { host, ssh }: Remote,
  options: Call["options"],
): Promise<string | undefined> {
  const { default: remote } = await import("./remote.ts");
  const agents = new Set(ssh?.profiles.map(({ agent }) => agent));
  const asBefore = { ...options, "hooks-only": ssh?.engine === false };
  const again = `Update ${host}: \`beckon remote ${host}${asBefore["hooks-only"] ? " --hooks-only" : ""}\`.`;
  try {
    const exitCode = await remote({ name: "remote", args: [host, ...agents], options: asBefore });
    return exitCode ? again : undefined;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    console.error(error.message);
    return again;
  }
}
