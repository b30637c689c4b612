// The one place where the parts are joined.
import { isatty } from "node:tty";
import { readEndpoint } from "../http/endpoint.ts";
import { serve } from "../http/server.ts";
import type { Service } from "../http/service.ts";
import { startNotifier } from "../notify/notifier.ts";
import { platform } from "../platform/current.ts";
import type { Paths } from "../platform/paths.ts";
import { repairLogin } from "../setup/login.ts";
import { convertOldReceipts } from "../setup/receipts.ts";
import { Store } from "../store/store.ts";
import { stackOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import { openLog } from "../system/log.ts";
import { waitFor } from "../system/wait.ts";
import { permissionHealth } from "../terminals/apps/automation.ts";
import { TERMINALS } from "../terminals/apps/index.ts";
import { takeChange } from "../terminals/changes.ts";
import { currentDesktop } from "../terminals/desktops/index.ts";
import { elsewhere, inFront } from "../terminals/presence.ts";
import { wouldUseToken } from "../terminals/raise-by-token.ts";
import type { MenuCommand } from "../tray/view.ts";
import { gitState } from "../watch/git.ts";
import { repositoryOf } from "../watch/repository.ts";
import { Clock } from "./clock.ts";
import { Hosts } from "./hosts.ts";
import { Icon } from "./icon.ts";
import { KeepAwake } from "./keep-awake.ts";
import { runMenuCommand } from "./menu-commands.ts";
import { PaneMarks } from "./pane-marks.ts";
import { placesToVisit } from "./places-to-visit.ts";
import { serviceOf } from "./service.ts";
import { Settings } from "./settings.ts";
import { Shortcut } from "./shortcut.ts";
import { StateFolder } from "./state-folder.ts";
import { fileEventsHealth, systemWorld } from "./system-world.ts";
import { MINUTE_MS, SECOND_MS } from "./timers.ts";
import { Upgrade } from "./upgrade.ts";
import { Watcher } from "./watcher.ts";

const CATCH_UP_LIMIT_MS = 1500;
const STOP_LIMIT_MS = 3000;
/** By then the tray and the desktop are connected. */
const START_OVER_MS = 10_000;
const TEST_NOTICE = {
  title: "Beckon is set up",
  body: "You will be told like this when an agent needs you.",
  urgent: false,
};
const NO_TRAY: Health = { part: "tray", ok: true, unproven: true, detail: "off (--no-tray)" };

/** Runs the watcher until it is told to stop. The caller holds the lock. */
export async function runApp(paths: Paths, withTray: boolean): Promise<void> {
  const log = openLog(paths.log, (message) => console.error(message));
  const failed = (error: unknown): void => log(`Unexpected: ${stackOf(error)}`);
  process.on("uncaughtException", failed).on("unhandledRejection", failed);
  const stopping = Promise.withResolvers<void>();
  // A handler for SIGHUP would undo `nohup`, which takes the output off the terminal.
  for (const signal of ["SIGINT", "SIGTERM", ...(isatty(1) ? ["SIGHUP"] : [])])
    process.on(signal, () => stopping.resolve());

  const upgrade = new Upgrade();
  const clock = new Clock();
  const settings = new Settings(paths, log);
  const world = await systemWorld({
    now: clock.now,
    profiles: (agent) => settings.profiles(agent),
    log,
  });
  await settings.start(world.files);
  const store = new Store(paths.database, log);
  const click = (command: MenuCommand): void =>
    void runMenuCommand(command, service, watcher.announcer, server.boardUrl);
  const notifier = startNotifier({
    backend: () => settings.config.notifier,
    home: paths.home,
    log,
    onClick() {
      const id = watcher.announcer.clicked(watcher.engine.views())?.session.id;
      click(id ? { kind: "focus", id } : { kind: "next" });
    },
    clickUsesToken: () => wouldUseToken(placesToVisit(watcher.engine), world.table),
  });
  const watcher: Watcher = new Watcher({
    world,
    clock,
    store,
    settings,
    notifier,
    lookedAt: (places, maxAgeMs) => inFront(places, world.table, maxAgeMs),
    idleMs: async () => currentDesktop()?.idleMs?.(),
    elsewhere: (places) => elsewhere(places, world.table),
    hasChanged: () => takeChange(currentDesktop()),
    gitState,
    repositoryOf,
  });
  const keepAwake = new KeepAwake(platform.keepAwake(process.env));
  const marks = new PaneMarks(watcher.engine, store);
  const hosts: Hosts = new Hosts({
    watcher,
    store,
    settings,
    home: paths.home,
    port: () => server.port,
  });
  const icon = withTray
    ? new Icon(settings, {
        home: paths.home,
        log,
        onCommand: click,
        advise: (text) => void advise(text),
      })
    : undefined;
  const shortcut = new Shortcut({
    onPress: () => click({ kind: "next" }),
    advise: (text) => void advise(text),
  });
  const service: Service = serviceOf({
    watcher,
    settings,
    store,
    hosts,
    health: async () => [
      icon?.health() ?? NO_TRAY,
      await notifier.health(),
      fileEventsHealth(world),
      ...(platform.health?.() ?? []),
      ...permissionHealth(),
      ...watcher.announcer.health(),
      ...shortcut.health(),
      ...keepAwake.health(),
      ...hosts.links.health(),
      ...folder.health(),
      ...upgrade.health(),
    ],
    testNotification: async () => void (await notifier.show(TEST_NOTICE)),
    async askPermissions() {
      await Promise.all(TERMINALS.map((terminal) => terminal.askPermission?.()));
    },
    stop: stopping.resolve,
  });

  const last = await readEndpoint(paths.endpoint);
  watcher.start();
  // A request that was answered while Beckon was stopped must not count for a moment.
  await waitFor(() => watcher.engine.hasCaughtUp, { everyMs: 10, limitMs: CATCH_UP_LIMIT_MS });
  const server = serve(service, last, paths.socket, log);
  const folder: StateFolder = new StateFolder(paths, server, log);
  await service.reloadRemotes();
  folder.restore();
  console.log(`Beckon is watching at ${server.url}`);
  if (!settings.hooksInstalled) console.log("No hooks are installed yet: run `beckon install`.");
  const advise = async (body: string | undefined): Promise<void> => {
    if (body) await watcher.announcer.say({ title: "Beckon is running", body, urgent: false });
  };
  if (withTray) platform.revealIcon?.(paths.home).then(advise).catch(failed);

  watcher.schedule.every(2 * SECOND_MS, () => {
    if (folder.isOurs) return folder.restore();
    console.error(`${paths.home} was deleted, so Beckon stops.`);
    stopping.resolve();
  });
  watcher.schedule.every(5 * MINUTE_MS, () => {
    const notice = upgrade.takeNotice();
    return notice && watcher.announcer.say(notice);
  });
  watcher.on("snapshot", (snapshot) => {
    icon?.show(snapshot);
    marks.show(snapshot);
    keepAwake.show(watcher.engine.rows, settings.config.keepAwake);
  });
  const applySettings = (): void => {
    watcher.refresh();
    hosts.links.settingsChanged();
    shortcut.configure(settings.config.shortcut).catch(failed);
    for (const part of [icon?.configure(), marks.configure(settings.config)])
      part?.then(() => watcher.publishSoon(), failed);
  };
  settings.on("changed", applySettings);
  applySettings();
  const upkeep = [repairLogin(), settings.refreshInstallState(), Promise.try(convertOldReceipts)];
  await Promise.all(upkeep).catch(failed);
  // Frees the code that only the start ran, 3 MB, as no collection does. A later Bun may lack it.
  setTimeout(() => Bun.shrink?.(), START_OVER_MS).unref();

  await stopping.promise;
  folder.leave();
  watcher.stop();
  keepAwake.release();
  store.flush();
  await Promise.race([
    Promise.allSettled([
      server.stop(),
      icon?.stop(),
      shortcut.stop(),
      notifier.stop(),
      marks.stop(),
      hosts.links.stop(),
    ]),
    Bun.sleep(STOP_LIMIT_MS),
  ]);
  store.close();
}
