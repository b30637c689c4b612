import * as z from "zod/mini";
import { Engine } from "../engine/engine.ts";
import type { World } from "../engine/world.ts";
import type { Notifier } from "../notify/notifier.ts";
import type { Row, Shown } from "../sessions/row.ts";
import type { Snapshot } from "../sessions/session.ts";
import { snapshotOf, type View } from "../sessions/view.ts";
import type { Store } from "../store/store.ts";
import { Announcer } from "./announcer.ts";
import { Alarm, type Clock } from "./clock.ts";
import { type LookedAt, Presence } from "./presence.ts";
import { Recorder } from "./recorder.ts";
import { Repositories } from "./repositories.ts";
import type { Settings } from "./settings.ts";

export const TICK_MS = 500;
/** Snapshots are at least this far apart, so that a storm of hooks costs the same however many sessions there are. */
const PUBLISH_MS = 25;
/** A tick this late means that the machine slept. */
const SLEPT_MS = 10_000;

export interface WatcherParts {
  world: World;
  clock: Clock;
  store: Store;
  settings: Settings;
  notifier: Notifier;
  lookedAt: LookedAt;
}

/** Drives the engine by the clock, and passes each change on: to the store, the announcer and whoever listens. */
export class Watcher {
  readonly engine: Engine;
  readonly announcer: Announcer;
  readonly recorder: Recorder;
  readonly presence: Presence;
  private readonly repositories: Repositories;
  private readonly listeners = new Set<(snapshot: Snapshot) => void>();
  private readonly published = new WeakMap<Row, View>();
  private readonly alarm: Alarm;
  private publishedAt = 0;
  private stale = true;
  private announceAt = 0;
  private tickedAt: number;
  private ticks = 0;

  constructor(private readonly parts: WatcherParts) {
    const { world, clock, store, settings } = parts;
    this.recorder = new Recorder(store);
    this.engine = new Engine(world, settings.config, {
      changed: (row, view, before) => this.changed(row, view, before),
      removed: (row) => {
        this.recorder.removed(row, world.now());
        this.publishSoon();
      },
    });
    this.announcer = new Announcer(parts.notifier, store, world.log, this.engine.startedAt);
    this.presence = new Presence(this.engine, () => settings.config, parts.lookedAt);
    this.repositories = new Repositories(this.engine);
    this.alarm = new Alarm(world.now, () => this.wake());
    this.tickedAt = world.now();
    clock.onSetBack = (byMs) => this.shift(byMs);
  }

  start(): void {
    const { store, world } = this.parts;
    const aliveAt = store.loadNote("aliveAt", z.number()) ?? 0;
    this.recorder.restore(aliveAt, world.now());
    this.engine.start(store.loadRows(), Math.min(0, world.now() - aliveAt));
    store.prune(world.now());
    this.noteAlive();
    this.publishSoon();
  }

  /** Every half second. */
  async tick(): Promise<void> {
    const { world, store, settings } = this.parts;
    const now = world.now();
    const count = ++this.ticks;
    const slept = now - this.tickedAt > SLEPT_MS;
    if (slept) this.woke(now);
    this.tickedAt = now;
    this.engine.tick();
    if (count % 2 === 0) this.presence.poll();
    if (count % 120 === 0) this.noteAlive();
    if (count % 172_800 === 0) store.prune(now);
    if (store.takeReplaced()) this.refresh();
    this.recorder.tick(count % 10 === 0);
    if (count % 10 !== 0 && !slept) return;
    await world.table.refresh();
    this.engine.discover(count % 120 === 0);
    if (count % 30 === 0) this.engine.reread();
    if (count % 120 === 0) await settings.lookAround();
  }

  snapshot(): Snapshot {
    return snapshotOf(this.engine.views(), this.announcer.pause);
  }

  subscribe(listener: (snapshot: Snapshot) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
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
    this.alarm.clear();
    this.listeners.clear();
    this.engine.stop();
    this.noteAlive();
  }

  private changed(row: Row, view: View, before: Shown | null): void {
    const now = this.parts.world.now();
    this.recorder.changed(row, view, before, now);
    this.repositories.changed(row, before);
    this.alarm.set(this.engine.dueAt);
    if (before?.state === row.shown.state && Bun.deepEquals(view, this.published.get(row))) return;
    this.published.set(row, view);
    if (before?.state === row.shown.state || !this.presence.matters(row)) {
      this.publishSoon();
      return;
    }
    // The answer is usually there at once, and then the badge never counts a pane that the user is looking at.
    this.publishSoon(now + PUBLISH_MS);
    setImmediate(() => void this.presence.ask().then(() => this.publishSoon()));
  }

  private wake(): void {
    const { world, settings } = this.parts;
    this.engine.advance();
    const now = world.now();
    if (this.stale || this.announceAt <= now) {
      const views = this.engine.views();
      const { pause } = this.announcer;
      this.announceAt = this.announcer.step(views, settings.config, now);
      if (this.stale || pause !== this.announcer.pause) {
        Object.assign(this, { stale: false, publishedAt: now });
        const snapshot = snapshotOf(views, this.announcer.pause);
        for (const listener of this.listeners) listener(snapshot);
      }
    }
    this.alarm.set(Math.min(this.engine.dueAt, this.announceAt));
  }

  private woke(now: number): void {
    this.recorder.blind(this.tickedAt, now);
    this.engine.woke();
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

  private noteAlive(): void {
    this.parts.store.putNote("aliveAt", this.parts.world.now());
  }
}
