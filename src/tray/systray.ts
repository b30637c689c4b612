// The tray through systray2: macOS, Windows, and Linux panels that D-Bus does not reach.

import type { MenuItem } from "systray2";
import { platform as current } from "../platform/current.ts";
import type { Platform } from "../platform/platform.ts";
import { Backoff, doubling } from "../system/backoff.ts";
import type { Backend, BackendOptions } from "./backend.ts";
import { NO_DISPLAY } from "./panel.ts";
import { type Helper, startHelper } from "./systray-helper.ts";
import { helperFault, iconOf, itemOf, TRAITS } from "./systray-items.ts";
import { flatten, type Placed, POOL, place, type Slot, shapeOf } from "./systray-slots.ts";
import type { MenuCommand } from "./view.ts";

const SLOW_MS = 4000;
const RESTART_PAUSES = doubling(250, 60_000);
const STEADY_MS = 60_000;
/** Windows gets a new helper for each new shape of the menu, and its icon blinks each time. */
const RESHAPE_MS = 2000;
const OPEN_MENU_POLL_MS = 500;
const TITLES_KEPT = 4;

/** A slot as the helper has it. */
interface Shown {
  item: MenuItem;
  /** What its last few titles stood for, since a click can cross an update in the pipe. */
  meanings: [title: string, command: MenuCommand | undefined][];
}

export function startSystray(options: BackendOptions, platform: Platform = current): Backend {
  const { home, onCommand, onStatus } = options;
  const { canHideItems, needsDisplayVariable } = TRAITS[platform.name];
  let { face, menu } = options;
  let helper: Helper | undefined;
  let ready = false;
  let slots: Slot[] = [];
  let shown: Shown[] = [];
  let shownIcon = iconOf(face, platform);
  let timer: Timer | undefined;
  const backoff = new Backoff(RESTART_PAUSES, STEADY_MS);
  let stopped = false;

  function start(): void {
    if (stopped) return;
    backoff.started();
    const fault = (cause: string) => onStatus(helperFault(cause, platform, process.arch));
    slots = canHideItems && place(menu, POOL) ? POOL : shapeOf(menu);
    const placed = place(menu, slots) ?? [];
    const tree = (one: Placed): MenuItem => ({
      ...itemOf(one, platform),
      items: one.children.map(tree),
    });
    shown = flatten(placed).map((one) => remember(one, itemOf(one, platform)));
    shownIcon = iconOf(face, platform);
    after(SLOW_MS, () => fault("it does not answer"));
    helper = startHelper(
      home,
      { ...shownIcon, items: placed.map(tree) },
      {
        onReady() {
          cancel();
          ready = true;
          onStatus({ ok: true, detail: "shown through systray2" });
          sendIcon();
          sendMenu();
        },
        onClick(id, title) {
          const [, command] = shown[id - 1]?.meanings.find(([known]) => known === title) ?? [];
          if (command) onCommand(command);
        },
        onEnd(cause) {
          ready = false;
          fault(cause);
          after(backoff.failed(), start);
        },
      },
    );
  }

  function sendIcon(): void {
    const next = iconOf(face, platform);
    if (!ready || Bun.deepEquals(next, shownIcon)) return;
    shownIcon = next;
    helper?.send({ type: "update-menu", menu: { ...next } });
  }

  function sendMenu(): void {
    if (!ready) return;
    const slotsCanServe = canHideItems || Bun.deepEquals(shapeOf(menu), slots);
    const placed = slotsCanServe ? place(menu, slots) : null;
    if (!placed) {
      if (!timer) after(RESHAPE_MS, () => void reshape());
      return;
    }
    cancel();
    for (const [index, one] of flatten(placed).entries()) {
      const [item, last] = [itemOf(one, platform), shown[index]];
      shown[index] = remember(one, item, last);
      if (!Bun.deepEquals(item, last?.item))
        helper?.send({ type: "update-item", item: { ...item, __id: index + 1 } as MenuItem });
    }
  }

  /** A new helper would close a menu that the user is reading, so that one keeps its rows. */
  async function reshape(wasOpen = false): Promise<void> {
    const due = timer;
    const pid = await helper?.pid();
    const isOpen = pid && (await platform.hasOpenMenu?.(pid).catch(() => false));
    const isStillWanted = timer === due;
    if (!isStillWanted) return;
    // The click that has just closed it may still be on its way.
    if (isOpen || wasOpen) after(OPEN_MENU_POLL_MS, () => void reshape(Boolean(isOpen)));
    else await end().then(start);
  }

  function after(ms: number, task: () => void): void {
    cancel();
    timer = setTimeout(task, ms).unref();
  }

  function cancel(): void {
    clearTimeout(timer);
    timer = undefined;
  }

  async function end(): Promise<void> {
    cancel();
    ready = false;
    await helper?.stop();
  }

  const hasDisplay = !needsDisplayVariable || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  if (!hasDisplay) onStatus(NO_DISPLAY);
  else start();

  return {
    setFace(next) {
      face = next;
      sendIcon();
    },
    setMenu(next) {
      menu = next;
      sendMenu();
    },
    stop() {
      stopped = true;
      return end();
    },
  };
}

function remember({ entry }: Placed, item: MenuItem, last?: Shown): Shown {
  const earlier = last?.meanings.filter(([title]) => title !== item.title) ?? [];
  return { item, meanings: [[item.title, entry?.command], ...earlier.slice(0, TITLES_KEPT - 1)] };
}
