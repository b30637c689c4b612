import { EventEmitter } from "node:events";
import type { Agent } from "../agents/agent.ts";
import { Engine } from "../engine/engine.ts";
import type { World } from "../engine/world.ts";
import type { Notifier } from "../notify/notifier.ts";
import { differInActivityAlone } from "../sessions/activity.ts";
import type { RosterListener } from "../sessions/roster.ts";
import type { Row, Shown } from "../sessions/row.ts";
import type { Snapshot } from "../sessions/session.ts";
import { snapshotOf, type View } from "../sessions/view.ts";
import type { Store } from "../store/store.ts";
import { stackOf } from "../system/errors.ts";
import { Announcer } from "./announcer.ts";
import { Alarm, type Clock } from "./clock.ts";
import { PaneNames } from "./pane-names.ts";
import { type AskAboutPlaces, Presence, type PresenceQuestions } from "./presence.ts";
import { Recorder } from "./recorder.ts";
import { type GitState, Repositories, type RepositoryOf } from "./repositories.ts";
import type { Settings } from "./settings.ts";
import { MINUTE_MS, Schedule, SECOND_MS, TICK_MS } from "./timers.ts";

/** The least time between two snapshots, which bounds the cost of a flood of hooks. */
const PUBLISH_MS = 25;
/** A tick this late means that the machine slept. */
const SLEPT_MS = 10_000;

export interface WatcherParts {
  world: World;
  clock: Clock;
  store: Store;
  settings: Pick<Settings, "config" | "refreshInstallState">;
  notifier: Pick<Notifier, "show" | "withdraw">;
  lookedAt: AskAboutPlaces;
  /** Without it, the user is never known to be elsewhere. */
  elsewhere?: AskAboutPlaces;
  /** Without it, only a key in a terminal is known as input. */
  idleMs?: PresenceQuestions["idleMs"];
  /** Without it, anything may have changed at any time. */
  hasChanged?: PresenceQuestions["hasChanged"];
  gitState: GitState;
  /** Without it, no folder is in a repository. */
  repositoryOf?: RepositoryOf;
  /** All of them, unless told. */
  agents?: readonly Agent[];
}

interface WatcherEvents {
  /** Told as it happens, once the store has it. */
  rowChanged: [row: Row];
  rowRemoved: [row: Row];
  /** The machine has slept until now. */
  woke: [];
  snapshot: [snapshot: Snapshot];
}

/** Drives the engine by the clock, and tells the store, the announcer and listeners of changes. */
export class Watcher extends EventEmitter<WatcherEvents> {
  readonly engine: Engine;
  readonly announcer: Announcer;
  readonly recorder: Recorder;
  readonly presence: Presence;
  readonly schedule: Schedule;
  hostsDown: string[] = [];
  private readonly repositories: Repositories;
  private readonly paneNames: PaneNames;
  private readonly published = new WeakMap<Row, View>();
  private readonly alarm: Alarm;
  /** When the Beckon before this one last ran. */
  private readonly aliveAt: number;
  private publishedAt = 0;
  private stale = true;
  /** A working agent has taken a step that is not published yet. It may wait for a second. */
  private hasActivity = false;
  private announceAt = 0;
  private tickedAt: number;

  constructor(private readonly parts: WatcherParts) {
    super();
    // Each open board and each bar listens.
    this.setMaxListeners(0);
    const { world, clock, store, settings } = parts;
    this.recorder = new Recorder(store);
    const listener: RosterListener = {
      changed: (row, view, before) => this.changed(row, view, before),
      removed: (row) => {
        this.recorder.removed(row, world.now());
        this.emit("rowRemoved", row);
        this.publishSoon();
      },
    };
    this.engine = new Engine(world, settings.config, listener, parts.agents);
    this.aliveAt = store.aliveAt();
    const { notifier } = parts;
    const { log, now } = world;
    const config = () => settings.config;
    const wake = () => this.publishSoon();
    const setBackMs = Math.min(0, now() - this.aliveAt);
    this.announcer = new Announcer({ notifier, store, log, now, config, wake }, setBackMs);
    const { lookedAt, elsewhere = async () => [], hasChanged = () => true } = parts;
    const { idleMs = async () => undefined } = parts;
    this.presence = new Presence(this.engine, config, { lookedAt, elsewhere, idleMs, hasChanged });
    this.paneNames = new PaneNames(this.engine);
    for (const part of [this.presence, this.paneNames]) {
      this.on("rowChanged", (row) => part.changed(row));
      this.on("rowRemoved", (row) => part.removed(row));
    }
    this.repositories = new Repositories(
      this.engine,
      clock.timers,
      parts.gitState,
      parts.repositoryOf,
    );
    this.alarm = new Alarm(clock, () => this.publishIfDue());
    this.schedule = new Schedule(clock.timers, (error) =>
      world.log(`Unexpected: ${stackOf(error)}`),
    );
    this.tickedAt = world.now();
    clock.on("setBack", (byMs) => this.shift(byMs));
  }

  start(): void {
    const { store, world } = this.parts;
    const { aliveAt } = this;
    this.recorder.restore(aliveAt, world.now());
    this.engine.start(store.loadRows(), Math.min(0, world.now() - aliveAt));
    store.putAlive(world.now());
    this.publishSoon();
    this.scheduleJobs();
  }

  snapshot(): Snapshot {
    return snapshotOf(this.engine.views(), this.announcer.pause, this.hostsDown);
  }

  /** Looks at every row again, as after a change of the settings. */
  refresh(): void {
    this.engine.configure(this.parts.settings.config);
    this.publishSoon();
  }

  publishSoon(notBefore = 0): void {
    this.stale = true;
    this.alarm.set(Math.max(notBefore, this.publishedAt + PUBLISH_MS));
  }

  stop(): void {
    this.schedule.stop();
    this.alarm.clear();
    this.removeAllListeners("snapshot");
    this.announcer.stop();
    this.engine.stop();
    this.parts.store.putAlive(this.parts.world.now());
  }

  private scheduleJobs(): void {
    const { engine, schedule } = this;
    const { store, settings } = this.parts;
    schedule.every(TICK_MS, () => this.tick());
    schedule.every(2 * SECOND_MS, () => engine.checkSuspended());
    schedule.every(SECOND_MS, () => this.presence.poll());
    schedule.every(SECOND_MS, () => this.paneNames.poll());
    schedule.every(SECOND_MS, () => this.hasActivity && this.publishSoon());
    schedule.every(5 * SECOND_MS, () => this.discover());
    // This writes what could wait, such as a caption, and is a failing store's next try.
    schedule.every(5 * SECOND_MS, () => store.flush());
    schedule.every(15 * SECOND_MS, () => engine.reread());
    schedule.every(10 * MINUTE_MS, () => engine.searchAllNext());
    schedule.every(MINUTE_MS, () => settings.refreshInstallState());
    schedule.start();
  }

  private async tick(): Promise<void> {
    const now = this.parts.world.now();
    const slept = now - this.tickedAt > SLEPT_MS;
    if (slept) this.woke(now);
    this.tickedAt = now;
    this.engine.tick();
    if (this.parts.store.takeReplaced()) this.refresh();
    this.recorder.tick(now);
    if (slept) await this.discover();
  }

  private async discover(): Promise<void> {
    await this.parts.world.table.refresh();
    this.engine.discover();
  }

  private changed(row: Row, view: View, before: Shown | null): void {
    const now = this.parts.world.now();
    this.recorder.changed(row, view, before, now);
    this.repositories.changed(row, before);
    this.emit("rowChanged", row);
    this.alarm.set(this.engine.dueAt);
    const sameState = before?.state === row.shown.state;
    const last = this.published.get(row);
    if (sameState && Bun.deepEquals(view, last)) return;
    this.published.set(row, view);
    if (sameState && last && differInActivityAlone(view, last)) {
      this.hasActivity = true;
      return;
    }
    if (sameState || !this.presence.matters(row)) {
      this.publishSoon();
      return;
    }
    // Presence usually answers within this wait, so the icon never counts the pane in front.
    this.publishSoon(now + PUBLISH_MS);
    this.parts.clock.timers.after(0, () => void this.presence.ask().then(() => this.publishSoon()));
  }

  private publishIfDue(): void {
    const { world } = this.parts;
    this.engine.advance();
    const now = world.now();
    if (this.stale || this.announceAt <= now) {
      const views = this.engine.views();
      const { pause } = this.announcer;
      this.announceAt = this.announcer.step(views, now);
      if (this.stale || pause !== this.announcer.pause) {
        this.stale = false;
        this.hasActivity = false;
        this.publishedAt = now;
        this.emit("snapshot", snapshotOf(views, this.announcer.pause, this.hostsDown));
      }
    }
    this.alarm.set(Math.min(this.engine.dueAt, this.announceAt));
  }

  private woke(now: number): void {
    this.recorder.recordGap(this.tickedAt, now);
    this.engine.woke();
    this.emit("woke");
    this.alarm.clear();
    this.refresh();
  }

  private shift(byMs: number): void {
    this.engine.shift(byMs);
    this.announcer.shift(byMs);
    this.recorder.shift(byMs);
    this.tickedAt += byMs;
    this.publishedAt += byMs;
    this.alarm.clear();
    this.publishSoon();
  }
}
