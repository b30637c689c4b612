import type { Config } from "../config/schema.ts";
import { followService } from "../system/bus.ts";
import { messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";
import type { Backend, BackendOptions, Status } from "./backend.ts";
import { startDock } from "./dock.ts";
import { type Face, faceOf } from "./face.ts";
import { hostFault, WATCHER } from "./host.ts";
import { type Entry, menuOf } from "./menu.ts";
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
}

type Kind = "dbus" | "systray2";

/** A panel fetches the whole menu after each change of order, which must not delay the icon. */
const MENU_DELAY_MS = 250;
/** The menu gives times in whole minutes. */
const CLOCK_MS = 60_000;
/** A panel that is only restarting is back before this. */
const FALLBACK_AFTER_MS = 3000;

/** Returns at once and never throws. What keeps the icon from showing goes to `log` and `health`, and is tried again. */
export function startTray({ backend: wanted, home, log, onCommand }: TrayOptions): Tray {
  const linux = process.platform !== "darwin" && process.platform !== "win32";
  const main: Kind = wanted === "auto" ? (linux ? "dbus" : "systray2") : wanted;
  const backends = new Map<Kind, Backend>();
  const dock = linux ? startDock() : null;
  let changes = Promise.resolve();
  let face: Face = { icon: "idle", tooltip: "Beckon is starting", details: "", dockCount: 0 };
  let menu: Entry[] = [{ key: "starting", label: face.tooltip }];
  let view: TrayView | undefined;
  let status: Status = { ok: true, detail: "starting" };
  let noHost: Status | null = null;
  const timers: { menu?: Timer; clock?: Timer; fallback?: Timer } = {};
  let stopped = false;
  let told = "";

  function health(): Health {
    // The helper calls itself ready whether or not a panel shows it.
    return { part: "tray", ...(status.ok && noHost ? noHost : status) };
  }

  function report(next: Status): void {
    status = next;
    const { ok, detail, remedy } = health();
    const fault = ok ? "" : `${detail}. ${remedy}`;
    if (fault !== told && !stopped) log(fault || "The tray icon is shown.");
    told = fault;
  }

  function turn(kind: Kind, on: boolean): void {
    const change = async () => {
      const running = backends.get(kind);
      if (!on) {
        backends.delete(kind);
        await running?.stop();
      } else if (!running) {
        const start = await load(kind);
        backends.set(
          kind,
          start({ home, face, menu, onCommand, onStatus: kind === main ? report : () => {} }),
        );
      }
    };
    const remedy = "Reinstall Beckon, or set `tray` in config.json to the other back end.";
    changes = changes
      .then(change)
      .catch((error) =>
        report({ ok: false, detail: `The tray failed: ${messageOf(error)}`, remedy }),
      );
  }

  function refreshMenu(): void {
    clearTimeout(timers.clock);
    clearTimeout(timers.menu);
    timers.menu = undefined;
    if (!view) return;
    menu = menuOf(view, Date.now());
    for (const backend of backends.values()) backend.setMenu(menu);
    if (view.snapshot.sessions.length > 0 || view.snapshot.pausedUntil)
      timers.clock = setTimeout(refreshMenu, CLOCK_MS).unref();
  }

  /** Older panels, such as i3bar, take only XEmbed icons. The helper makes one, so it stands in while D-Bus finds no host. */
  function onHost(hasBus: boolean, running: boolean): void {
    if (main === "systray2") {
      noHost = running ? null : hostFault(hasBus);
      report(status);
    } else if (running) {
      clearTimeout(timers.fallback);
      timers.fallback = undefined;
      turn("systray2", false);
    } else if (wanted === "auto" && process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
      timers.fallback ??= setTimeout(turn, FALLBACK_AFTER_MS, "systray2", true).unref();
    }
  }

  const leave = linux
    ? followService(WATCHER, (bus, running) => onHost(bus !== null, running))
    : null;
  turn(main, true);

  return {
    health,
    show(next) {
      if (stopped) return;
      const first = !view;
      view = next;
      face = faceOf(next);
      for (const backend of backends.values()) backend.setFace(face);
      dock?.setCount(face.dockCount);
      if (first) refreshMenu();
      else timers.menu ??= setTimeout(refreshMenu, MENU_DELAY_MS).unref();
    },
    async stop() {
      stopped = true;
      for (const timer of Object.values(timers)) clearTimeout(timer);
      turn("dbus", false);
      turn("systray2", false);
      await Promise.all([leave?.(), dock?.stop(), changes]);
    },
  };
}

async function load(kind: Kind): Promise<(options: BackendOptions) => Backend> {
  return kind === "dbus"
    ? (await import("./dbus-tray.ts")).startDbusTray
    : (await import("./systray.ts")).startSystray;
}
