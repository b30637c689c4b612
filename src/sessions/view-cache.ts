import { advance, earliest, leavesAt } from "./advance.ts";
import type { Rules } from "./attention.ts";
import { Collisions } from "./collisions.ts";
import { tellApart } from "./names.ts";
import { agentOf, type Row, type Shown } from "./row.ts";
import { byRank, type Context, type View, viewOf } from "./view.ts";

/** What the cache asks of the roster, and tells it. */
export interface CacheOwner {
  labelOf(agent: string): string;
  parentOf(row: Row): Row | undefined;
  changed(row: Row, view: View, before: Shown | null): void;
  /** The row has been gone for long enough to leave the list. */
  expired(row: Row): void;
}

interface Entry extends Context {
  view: View | null;
  dueAt: number;
}

/** Keeps a view of each row. `settle` makes anew those that were touched or have fallen due. */
export class ViewCache {
  /** No row changes by itself before this time. */
  dueAt = Number.POSITIVE_INFINITY;
  readonly entries = new Map<Row, Entry>();
  readonly crashed = new Set<Row>();
  private readonly touched = new Set<Row>();
  private readonly collisions = new Collisions();
  private readonly hostsUp = new Set<string>();

  constructor(private readonly owner: CacheOwner) {}

  add(row: Row): void {
    const context = { label: "", looking: false, elsewhere: false, parent: null, collisions: [] };
    this.entries.set(row, { ...context, text: {}, view: null, dueAt: 0 });
    this.touch(row);
  }

  remove(row: Row): void {
    this.entries.delete(row);
    this.crashed.delete(row);
    for (const other of this.collisions.update(row, false)) this.touch(other);
  }

  touch(row: Row): void {
    this.touched.add(row);
  }

  link(host: string, up: boolean): void {
    if (up === this.hostsUp.has(host)) return;
    if (up) this.hostsUp.add(host);
    else this.hostsUp.delete(host);
    for (const row of this.entries.keys()) if (row.host === host) this.touch(row);
  }

  settle(rules: Rules, now: number): void {
    if (this.dueAt <= now) {
      this.dueAt = Number.POSITIVE_INFINITY;
      for (const [row, { dueAt }] of this.entries) {
        if (dueAt <= now) this.touch(row);
        else this.dueAt = Math.min(this.dueAt, dueAt);
      }
    }
    for (const row of this.touched) {
      this.touched.delete(row);
      this.refresh(row, rules, now);
    }
  }

  /** Those that no rule hides, in the order of every list. */
  listed(): View[] {
    const views: View[] = [];
    for (const { view } of this.entries.values()) if (view && !view.hidden) views.push(view);
    return tellApart(views.sort(byRank));
  }

  private refresh(row: Row, rules: Rules, now: number): void {
    const entry = this.entries.get(row);
    if (!entry) return;
    const before = entry.view && row.shown;
    const isReachable = row.host === null || this.hostsUp.has(row.host);
    const changesAt = advance(row, isReachable, now);
    if (leavesAt(row) <= now) {
      this.owner.expired(row);
      return;
    }
    const hasExited = row.shown.state === "exited";
    if (row.death && !hasExited) this.crashed.add(row);
    else this.crashed.delete(row);
    // Presence is asked again for each state, and until then a doubt means "not looking".
    if (before?.state !== row.shown.state || before.since !== row.shown.since) {
      entry.looking = false;
      entry.elsewhere = false;
    }
    for (const other of this.collisions.update(row, !row.death && !hasExited)) this.touch(other);
    entry.label = this.owner.labelOf(agentOf(row));
    entry.parent = this.owner.parentOf(row)?.id ?? null;
    entry.collisions = this.collisions.others(row).map(({ number }) => number);
    entry.view = viewOf(row, entry, rules, now);
    entry.dueAt = earliest([changesAt, entry.view.changesAt]);
    this.dueAt = Math.min(this.dueAt, entry.dueAt);
    this.owner.changed(row, entry.view, before);
  }
}
