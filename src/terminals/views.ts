// Through which terminals a pane has the keyboard. Asking a multiplexer starts a program, so the
// answers are kept until the window in front has drawn something: no pane changes without that.
import type { ProcessTable } from "../system/processes.ts";
import { PollBackoff } from "../watch/poll-backoff.ts";
import { TERMINAL_TIME_GRAIN_MS } from "../watch/terminal-times.ts";
import type { Window } from "./desktops/desktop.ts";
import { clientPlace, type Location, locate, MAX_NESTED } from "./locate.ts";
import type { Place } from "./place.ts";
import type { Probe } from "./probe.ts";
import { lastOutputAt } from "./terminal-output.ts";
import { sinceKeyMs } from "./ttys.ts";

/** A terminal in which the pane is the active one. */
export interface PaneView {
  location: Location;
  /** A program in between, or a multiplexer that does not answer, may hide the pane. */
  inDoubt: boolean;
}

/** While a spinner keeps the window drawing and no key is pressed. */
const LONGEST_WAIT_MS = 15_000;
const AFTER_KEY_MS = TERMINAL_TIME_GRAIN_MS + 2000;

export class PaneViews {
  private static readonly byTable = new WeakMap<ProcessTable, PaneViews>();
  private readonly backoff = new PollBackoff();
  private answers = new Map<string, Promise<PaneView[]>>();
  private locations = new Map<string, Promise<Location>>();
  private askedBefore = new Set<string>();
  /** The front window and the terminals in use, when the answers were found. */
  private scene = "";

  static of(table: ProcessTable): PaneViews {
    return PaneViews.byTable.getOrInsertComputed(table, () => new PaneViews());
  }

  forget(): void {
    this.scene = "";
  }

  /** Each place's views. `front` is the window in front, if any. */
  of(places: readonly Place[], front: Window | undefined, probe: Probe): Promise<PaneView[]>[] {
    this.dropIfStale(front, probe);
    return places.map((place) => {
      const key = JSON.stringify([place.pid, place.tty, place.env.TMUX_PANE, place.inEditor]);
      // A user is likely to go to a pane that has just begun to wait.
      if (!this.answers.has(key) && !this.askedBefore.has(key)) this.backoff.reset();
      return this.answers.getOrInsertComputed(key, () => {
        const location = this.locations.getOrInsertComputed(key, () => locate(place, probe));
        return location.then((found) => viewsOf(found, probe, 0));
      });
    });
  }

  private dropIfStale(front: Window | undefined, probe: Probe): void {
    const all = probe.ttys();
    const own = all.filter(({ ancestors }) => front && ancestors.includes(front.pid));
    // Some terminals' shells do not descend from the window's process.
    const devices = (own.length > 0 ? own : all).map(({ tty }) => tty);
    const outputTimes = devices.map(lastOutputAt);
    const now = Date.now();
    const isUntold = devices.length === 0 || outputTimes.includes(null);
    const outputAt = Math.max(...outputTimes.map((at) => at ?? now));
    const wasKey = devices.some((tty) => sinceKeyMs(tty) < AFTER_KEY_MS);
    const scene = [front?.id, ...all.map(({ pid }) => pid)].join();
    if (!isUntold && scene === this.scene && !this.backoff.isDue(now, outputAt, wasKey)) return;
    this.backoff.asked(now, LONGEST_WAIT_MS);
    if (wasKey || scene !== this.scene) this.backoff.reset();
    const stillAsked = [...this.locations].filter(([key]) => this.answers.has(key));
    this.locations = new Map(scene === this.scene && !isUntold ? stillAsked : []);
    this.scene = scene;
    this.askedBefore = new Set(this.answers.keys());
    this.answers = new Map();
  }
}

async function viewsOf(location: Location, probe: Probe, depth: number): Promise<PaneView[]> {
  const { multiplexer, clues, embedded } = location;
  if (!multiplexer) return [{ location, inDoubt: embedded }];
  const pane = depth < MAX_NESTED && (await multiplexer.find(clues, probe));
  if (!pane) return [{ location, inDoubt: true }];
  const clients = await pane.viewers();
  const outer = await Promise.all(
    clients.map(async (pid) =>
      viewsOf(await locate(clientPlace(pid, clues), probe), probe, depth + 1),
    ),
  );
  return outer.flat().map((view) => ({ ...view, inDoubt: view.inDoubt || embedded }));
}
