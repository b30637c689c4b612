// The one place where the parts are joined.
import { isatty } from "node:tty";
import type { World } from "../engine/world.ts";
import { endpointText, readEndpoint } from "../http/endpoint.ts";
import { serve } from "../http/server.ts";
import type { Service } from "../http/service.ts";
import { startNotifier } from "../notify/notifier.ts";
import { platform } from "../platform/current.ts";
import type { Paths } from "../platform/paths.ts";
import { writeHook } from "../setup/hook-script.ts";
import { repairLogin } from "../setup/login.ts";
import { Store } from "../store/store.ts";
import { Failure, messageOf } from "../system/errors.ts";
import { writePrivate } from "../system/files.ts";
import type { Health } from "../system/health.ts";
import { type Log, openLog } from "../system/log.ts";
import type { MenuCommand } from "../tray/view.ts";
import { watchFiles } from "../watch/files.ts";
import { connectSocket } from "../watch/socket.ts";
import { terminalTimes } from "../watch/terminal-times.ts";
import { Clock } from "./clock.ts";
import { Icon } from "./icon.ts";
import { runMenuCommand } from "./menu-commands.ts";
import { OptIns } from "./opt-ins.ts";
import type { LookedAt } from "./presence.ts";
import { serviceOf } from "./service.ts";
import { Settings } from "./settings.ts";
import { TICK_MS, Watcher } from "./watcher.ts";

const NO_TRAY: Health = { part: "tray", ok: true, detail: "off (--no-tray)" };

/** Runs the watcher until it is told to stop. The caller holds the lock. */
export async function runApp(paths: Paths, withTray: boolean): Promise<void> {
  const log = openLog(paths.log, (message) => console.error(message));
  const failed = (error: unknown): void => log(`Unexpected: ${messageOf(error)}`);
  process.on("uncaughtException", failed).on("unhandledRejection", failed);
  const stopping = Promise.withResolvers<void>();
  // A handler for SIGHUP would undo `nohup`, which takes the output off the terminal.
  for (const signal of ["SIGINT", "SIGTERM", ...(isatty(1) ? ["SIGHUP"] : [])])
    process.on(signal, () => stopping.resolve());

  const clock = new Clock();
  const settings = new Settings(paths, log);
  const world = await worldOf(clock, settings, log);
  await settings.start(world.files);
  const store = new Store(paths.database, log);
  const click = (command: MenuCommand): void =>
    void runMenuCommand(command, service, notifier, server.boardUrl);
  const notifier = startNotifier({
    backend: () => settings.config.notifier,
    home: paths.home,
    log,
    onClick() {
      const id = watcher.announcer.clicked(watcher.engine.views())?.session.id;
      click(id ? { kind: "focus", id } : { kind: "next" });
    },
  });
  const lookedAt: LookedAt = async (places) =>
    (await import("../terminals/presence.ts")).lookedAt(places, world.table);
  const watcher: Watcher = new Watcher({ world, clock, store, settings, notifier, lookedAt });
  const optIns = new OptIns(watcher.engine, store, paths.home);
  const icon = withTray
    ? new Icon(settings, { home: paths.home, log, onCommand: click })
    : undefined;
  const service: Service = serviceOf({
    watcher,
    settings,
    store,
    health: async () => [
      icon?.health() ?? NO_TRAY,
      await notifier.health(),
      watchHealth(world),
      ...optIns.health(),
    ],
    hostOfToken: (token) => optIns.hostOfToken(token),
    reloadRemotes: () => optIns.reloadRemotes(server.port),
    stop: stopping.resolve,
  });

  const last = await readEndpoint(paths.endpoint);
  watcher.start();
  const server = serve(service, last, log);
  const advertise = (pid: number): void =>
    writePrivate(paths.endpoint, endpointText({ ...server, pid }));
  await service.reloadRemotes();
  await Promise.try(() => writeHook(paths)).catch(failed);
  advertise(process.pid);
  console.log(
    `Beckon is watching at ${server.url}${settings.hooksInstalled ? "" : "\nNo hooks are installed yet: run `beckon install`."}`,
  );
  const ticker = setInterval(() => watcher.tick().catch(failed), TICK_MS);

  watcher.subscribe((snapshot) => {
    icon?.show(snapshot);
    optIns.show(snapshot, settings.config);
  });
  settings.onChange = () => {
    watcher.refresh();
    for (const part of [icon?.configure(), optIns.configure(settings.config)])
      part?.then(() => watcher.publishSoon(), failed);
  };
  settings.onChange();
  await Promise.all([repairLogin(), settings.lookAround()]).catch(failed);

  await stopping.promise;
  clearInterval(ticker);
  await Promise.try(advertise, 0).catch(failed);
  watcher.stop();
  store.flush();
  await Promise.race([
    Promise.allSettled([server.stop(), icon?.stop(), notifier.stop(), optIns.stop()]),
    Bun.sleep(3000),
  ]);
  store.close();
}

async function worldOf(clock: Clock, settings: Settings, log: Log): Promise<World> {
  const table = platform.processes();
  await table.refresh();
  return {
    now: clock.now,
    table,
    root: processRoot(),
    files: watchFiles(platform.reportsAppends),
    profiles: (agent) => settings.profiles(agent),
    connect: connectSocket,
    title: async (place) => (await import("../terminals/title.ts")).readTitle(place, table),
    terminalTimes,
    log,
  };
}

/** A value that is no pid must not widen the search to every process. */
function processRoot(): number | null {
  const given = process.env.BECKON_PROCESS_ROOT;
  if (given && !/^\d+$/.test(given))
    throw new Failure(
      `BECKON_PROCESS_ROOT is "${given}", which is no process id.`,
      "Unset it, or give a number.",
    );
  return given ? Number(given) : null;
}

function watchHealth({ files }: World): Health {
  const refused = files.refused();
  if (refused === 0) return { part: "file events", ok: true, detail: "working" };
  const remedy = "Raise fs.inotify.max_user_watches and max_user_instances, then restart Beckon.";
  return {
    part: "file events",
    ok: false,
    detail: `the system refused to watch ${refused} paths, so they are polled`,
    remedy,
  };
}
