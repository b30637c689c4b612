import type { Config } from "../config/schema.ts";
import { platform } from "../platform/current.ts";
import { withoutActivity } from "../sessions/activity.ts";
import { untilTimeChanges } from "../sessions/labels.ts";
import { messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";
import { newQueue } from "../system/queue.ts";
import { type Backend, STARTING, type Status } from "./backend.ts";
import { backendsFor } from "./backends.ts";
import { startDock } from "./dock.ts";
import { type Face, faceOf, STARTING_FACE } from "./face.ts";
import { menuOf, topOf } from "./menu.ts";
import type { Entry } from "./menu-entry.ts";
import type { MenuCommand, TrayView } from "./view.ts";

export interface Tray {
  /** Cheap enough for every change: the icon follows at once, the menu a moment later. */
  show(view: TrayView): void;
  health(): Health;
  stop(): Promise<void>;
}

export interface TrayOptions {
  backend: Config["tray"];
  home: string;
  log: Log;
  onCommand(command: MenuCommand): void;
  advise?: (text: string) => void;
}

type Role = "main" | "fallback";

/** A panel fetches the whole menu after each change of order, which must not delay the icon. */
const MENU_DELAY_MS = 250;
/** What working agents are doing changes all day, and a closed menu need not follow each step. */
const ACTIVITY_DELAY_MS = 10_000;
/** The menu gives times in whole minutes. Those that move on within a moment share one refresh. */
const CLOCK_MS = { least: 2000, most: 60_000 };
const REINSTALL = "Reinstall Beckon, or set `tray` in config.json to another back end.";

/**
 * Returns at once and never throws. Whatever keeps the icon from showing goes to `log` and
 * `health`, and the back end tries again.
 */
export function startTray({ backend: setting, home, log, onCommand, advise }: TrayOptions): Tray {
  const kinds = backendsFor(setting);
  const running = new Map<Role, Backend>();
  const statuses: { main: Status; fallback?: Status } = { main: STARTING };
  const dock = platform.name === "linux" ? startDock() : null;
  const enqueue = newQueue();
  const timers: { menu?: Timer; activity?: Timer; clock?: Timer } = {};
  let face: Face = STARTING_FACE;
  let menu: Entry[] = [{ key: "starting", label: face.tooltip }];
  let view: TrayView | undefined;
  let loggedFault = "";
  let stopped = false;

  function health(): Health {
    const { main, fallback } = statuses;
    if (!fallback) return { part: "tray", ...main };
    if (fallback === STARTING) return { part: "tray", ...fallback };
    const faults = [...new Set([main.detail, fallback.detail])];
    if (!fallback.ok) return { part: "tray", ...fallback, detail: faults.join(". ") };
    return { part: "tray", ok: true, detail: `${fallback.detail} (${main.detail})` };
  }

  function setStatus(role: Role, status: Status): void {
    statuses[role] = status;
    if (statuses.fallback === STARTING) return;
    const { ok, detail, remedy } = health();
    const fault = ok ? "" : `${detail}. ${remedy}`;
    if (fault !== loggedFault && !stopped) log(fault || "The tray icon is shown.");
    loggedFault = fault;
  }

  async function startBackend(role: Role): Promise<void> {
    const kind = kinds[role];
    if (!kind || running.has(role) || stopped) return;
    const start = await kind.load();
    const hasFallback = role === "main" && kinds.fallback;
    const backend = start({
      home,
      face,
      menu,
      onCommand,
      advise,
      onStatus: (status) => setStatus(role, status),
      useFallback: hasFallback ? useFallback : undefined,
    });
    running.set(role, backend);
  }

  async function stopBackend(role: Role): Promise<void> {
    const backend = running.get(role);
    if (!backend) return;
    running.delete(role);
    await backend.stop();
    if (role === "fallback") statuses.fallback = undefined;
  }

  function useFallback(wanted: boolean): void {
    // From here on it is the fallback's status that says whether there is an icon.
    if (wanted) statuses.fallback ??= STARTING;
    void setRunning("fallback", wanted);
  }

  function setRunning(role: Role, wanted: boolean): Promise<void> {
    return enqueue(() => (wanted ? startBackend(role) : stopBackend(role))).catch((error) => {
      const detail = `The tray failed: ${messageOf(error)}`;
      setStatus(role, { ok: false, detail, remedy: REINSTALL });
    });
  }

  function refreshMenu(): void {
    for (const timer of Object.values(timers)) clearTimeout(timer);
    timers.menu = undefined;
    timers.activity = undefined;
    if (!view) return;
    const now = Date.now();
    menu = menuOf(view, now);
    for (const backend of running.values()) backend.setMenu(menu);
    const showsTimes = view.snapshot.sessions.length > 0 || view.snapshot.pausedUntil;
    // Not every panel tells when its menu opens, so the ages in sight are kept right instead.
    const changes = topOf(view.snapshot.sessions).map((session) => untilTimeChanges(session, now));
    const inMs = Math.max(CLOCK_MS.least, Math.min(CLOCK_MS.most, ...changes));
    if (showsTimes) timers.clock = setTimeout(refreshMenu, inMs).unref();
  }

  void setRunning("main", true);

  return {
    health,
    show(next) {
      if (stopped) return;
      const before = view;
      view = next;
      if (before && Bun.deepEquals(calmed(before), calmed(next))) {
        timers.activity ??= setTimeout(refreshMenu, ACTIVITY_DELAY_MS).unref();
        return;
      }
      face = faceOf(next);
      for (const backend of running.values()) backend.setFace(face);
      dock?.setCount(face.dockCount);
      if (!before) refreshMenu();
      else timers.menu ??= setTimeout(refreshMenu, MENU_DELAY_MS).unref();
    },
    async stop() {
      stopped = true;
      for (const timer of Object.values(timers)) clearTimeout(timer);
      await Promise.all([setRunning("main", false), setRunning("fallback", false), dock?.stop()]);
    },
  };
}

function calmed(view: TrayView): TrayView {
  const sessions = view.snapshot.sessions.map(withoutActivity);
  return { ...view, snapshot: { ...view.snapshot, sessions, costUsd: null } };
}
