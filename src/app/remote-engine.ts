// The engine on a host: the same watcher, with no tray, notifier or port.
import { existsSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import * as z from "zod/mini";
import { type Config, DEFAULT_CONFIG } from "../config/schema.ts";
import { serveHooks } from "../http/hook-server.ts";
import { beckonPaths, type Paths } from "../platform/paths.ts";
import { newToken } from "../remote/hosts.ts";
import { Feed } from "../remote/on-host/feed.ts";
import { linkSocketIn } from "../remote/on-host/relay.ts";
import { type ClientSettings, HEARTBEAT_MS } from "../remote/protocol.ts";
import type { Row } from "../sessions/row.ts";
import { writeHook } from "../setup/hook-script.ts";
import { profileFolders } from "../setup/profiles.ts";
import { takeLock } from "../store/lock.ts";
import { Store } from "../store/store.ts";
import { parseJson } from "../system/encoding.ts";
import { stackOf } from "../system/errors.ts";
import { readText, writePrivate } from "../system/files.ts";
import { type Log, openLog } from "../system/log.ts";
import { gitState } from "../watch/git.ts";
import { repositoryOf } from "../watch/repository.ts";
import { Clock } from "./clock.ts";
import { forgetFlags } from "./engine-flags.ts";
import { Hooks } from "./hooks.ts";
import { systemWorld } from "./system-world.ts";
import { DAY_MS, MINUTE_MS, TICK_MS } from "./timers.ts";
import { Watcher } from "./watcher.ts";

/** The screen is not read before a client has allowed it. */
const HOST_CONFIG: Config = {
  ...DEFAULT_CONFIG,
  notifications: false,
  presence: false,
  readScreen: false,
};
const NO_NOTIFIER = { show: async () => true, withdraw: async () => {} };
const endpointSchema = z.object({ token: z.string().check(z.regex(/^[\w-]{32,}$/)) });

/** Runs until its launcher is deleted, or no client has been linked for a day. */
export async function runRemoteEngine(folder: string, isOutdated: () => boolean): Promise<void> {
  const lock = takeLock(join(folder, "lock"));
  if (!lock) return;
  forgetFlags();
  const paths = beckonPaths({ BECKON_HOME: folder });
  const log = openLog(paths.log);
  const failed = (error: unknown): void => log(`Unexpected: ${stackOf(error)}`);
  process.on("uncaughtException", failed).on("unhandledRejection", failed);
  const pidFile = join(folder, "pid");
  try {
    writePrivate(pidFile, `${process.pid}\n`);
    await watch(paths, log, isOutdated);
  } catch (error) {
    failed(error);
    throw error;
  } finally {
    lock.release();
    rmSync(pidFile, { force: true });
  }
}

async function watch(paths: Paths, log: Log, isOutdated: () => boolean): Promise<void> {
  const stopping = Promise.withResolvers<void>();
  process.on("SIGTERM", () => stopping.resolve());
  const clock = new Clock();
  const folders = new Map<string, string[]>();
  const profiles = (agent: string): string[] =>
    folders.getOrInsertComputed(agent, () => profileFolders(agent));
  const world = await systemWorld({ now: clock.now, profiles, log });
  const store = new Store(paths.database, log);
  const settings = { config: HOST_CONFIG, refreshInstallState: async () => {} };
  const parts = { world, clock, store, settings, gitState, repositoryOf };
  const watcher = new Watcher({ ...parts, notifier: NO_NOTIFIER, lookedAt: async () => [] });
  watcher.start();

  const token = endpointSchema.safeParse(parseJson(readText(paths.endpoint))).data?.token;
  const endpoint = {
    url: "http://localhost",
    token: token ?? newToken(),
    pid: 0,
    socket: paths.socket,
  };
  const hooks = serveHooks(paths.socket, endpoint.token, new Hooks(watcher), log);
  writeHook(paths);
  writePrivate(paths.endpoint, `${JSON.stringify(endpoint)}\n`);

  const feeds = new Set<Feed>();
  const configure = (): void => {
    const clients = [...feeds].flatMap((feed) => feed.settings ?? []);
    // During a cut, the settings of the last client stay.
    if (clients.length === 0) return;
    settings.config = configFor(clients);
    watcher.refresh();
  };
  const links = createServer((socket) => {
    const feed = new Feed(socket, watcher.engine, configure);
    feeds.add(feed);
    void feed.ended.then(() => {
      feeds.delete(feed);
      configure();
    });
  });
  rmSync(linkSocketIn(paths.home), { force: true });
  links.listen(linkSocketIn(paths.home));
  const tellFeeds = (row: Row): void => {
    for (const feed of feeds) feed.changed(row);
  };
  watcher.on("rowChanged", tellFeeds).on("rowRemoved", tellFeeds);

  let linkedAt = clock.now();
  watcher.schedule.every(HEARTBEAT_MS, () => {
    for (const feed of feeds) feed.heartbeat();
  });
  watcher.schedule.every(TICK_MS, () => {
    if (feeds.size > 0) linkedAt = clock.now();
    const isForgotten = clock.now() - linkedAt > DAY_MS;
    if (isForgotten || !existsSync(join(paths.home, "run"))) stopping.resolve();
  });

  // The next link starts the new code.
  watcher.schedule.every(MINUTE_MS, () => isOutdated() && stopping.resolve());

  await stopping.promise;
  links.close();
  await hooks.stop(true);
  watcher.stop();
  store.close();
}

/** Text is kept if any client shows it, and the screen is read only if all allow that. */
function configFor(clients: readonly ClientSettings[]): Config {
  return {
    ...HOST_CONFIG,
    showText: clients.some(({ showText }) => showText),
    showTitles: clients.some(({ showTitles }) => showTitles),
    readScreen: clients.every(({ readScreen }) => readScreen),
    programs: [...new Set(clients.flatMap(({ programs }) => programs))],
  };
}
