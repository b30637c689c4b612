// Through which terminals a pane has the keyboard. Asking a multiplexer starts a program, so the
// answers are kept until the window in front has drawn something: no pane changes without that.
import type { ProcessTable } from "../system/processes.ts";
import { Pace } from "../watch/pace.ts";
import { TERMINAL_TIME_GRAIN_MS } from "../watch/terminal-times.ts";
import type { Window } from "./layers.ts";
import { clientPlace, type Location, locate, MOST_NESTED } from "./locate.ts";
import type { Place } from "./place.ts";
import type { Survey } from "./survey.ts";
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
  private readonly pace = new Pace();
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
  of(places: readonly Place[], front: Window | undefined, survey: Survey): Promise<PaneView[]>[] {
    this.dropIfStale(front, survey);
    return places.map((place) => {
      const key = JSON.stringify([place.pid, place.tty, place.env.TMUX_PANE]);
      // A user is likely to go to a pane that has just begun to wait.
      if (!this.answers.has(key) && !this.askedBefore.has(key)) this.pace.hurry();
      return this.answers.getOrInsertComputed(key, () => {
        const location = this.locations.getOrInsertComputed(key, () => locate(place, survey));
        return location.then((found) => viewsOf(found, survey, 0));
      });
    });
  }

  private dropIfStale(front: Window | undefined, survey: Survey): void {
    const all = survey.ttys();
    const own = all.filter(({ ancestors }) => front && ancestors.includes(front.pid));
    // Some terminals' shells do not descend from the window's process.
    const devices = (own.length > 0 ? own : all).map(({ tty }) => tty);
    const outputTimes = devices.map(lastOutputAt);
    const now = Date.now();
    const isUntold = devices.length === 0 || outputTimes.includes(null);
    const outputAt = Math.max(...outputTimes.map((at) => at ?? now));
    const wasKey = devices.some((tty) => sinceKeyMs(tty) < AFTER_KEY_MS);
    const scene = [front?.id, ...all.map(({ pid }) => pid)].join();
    if (!isUntold && scene === this.scene && !this.pace.isDue(now, outputAt, wasKey)) return;
    this.pace.asked(now, LONGEST_WAIT_MS);
    if (wasKey || scene !== this.scene) this.pace.hurry();
    const stillAsked = [...this.locations].filter(([key]) => this.answers.has(key));
    this.locations = new Map(scene === this.scene && !isUntold ? stillAsked : []);
    this.scene = scene;
    this.askedBefore = new Set(this.answers.keys());
    this.answers = new Map();
  }
}

async function viewsOf(location: Location, survey: Survey, depth: number): Promise<PaneView[]> {
  const { multiplexer, clues, embedded } = location;
  if (!multiplexer) return [{ location, inDoubt: embedded }];
  const pane = depth < MOST_NESTED && (await multiplexer.find(clues, survey));
  if (!pane) return [{ location, inDoubt: true }];
  const clients = await pane.viewers();
  const outer = await Promise.all(
    clients.map(async (pid) =>
      viewsOf(await locate(clientPlace(pid, clues), survey), survey, depth + 1),
    ),
  );
  return outer.flat().map((view) => ({ ...view, inDoubt: view.inDoubt || embedded }));
}
