import { projectOf } from "../sessions/names.ts";
import type { Row, Shown } from "../sessions/row.ts";
import { isFolded } from "../sessions/session.ts";
import type { Transition } from "../sessions/transition.ts";
import type { View } from "../sessions/view.ts";
import type { Store } from "../store/store.ts";

/** A gap shorter than this, as in a restart, does not split a wait in the history. */
const GAP_MS = 120_000;

/** Decides what goes to the store, and when. A change of state is written before its answer. */
export class Recorder {
  /** The last transition of each session that history follows. */
  private readonly recorded = new Map<string, Transition>();
  private writing: Promise<void> | null = null;
  private urgent = false;

  constructor(private readonly store: Store) {}

  /** Takes up the history of the stored rows, so that a restart adds nothing to it. */
  restore(aliveAt: number, now: number): void {
    for (const transition of this.store.latest()) this.recorded.set(transition.session, transition);
    this.blind(aliveAt, now);
  }

  changed(row: Row, view: View, before: Shown | null, now: number): void {
    this.store.putRow(row.id, row);
    const hasChanged = before?.state !== row.shown.state || before.reason !== row.shown.reason;
    if (hasChanged) void this.writeSoon();
    const { number, agent, state, reason, caption } = view.session;
    const last = this.recorded.get(row.id);
    const startsHistory = !isFolded(view.session) && state !== "unknown" && state !== "exited";
    const isTransition = last ? last.state !== state : startsHistory;
    if (!isTransition || row.surroundings.demo) return;
    const at = last?.state === "unknown" ? now : Math.max(view.since, last?.at ?? 0);
    this.record({
      at,
      session: row.id,
      number,
      agent,
      project: projectOf(row),
      state,
      reason,
      caption: state === "blocked" ? caption : null,
    });
  }

  removed(row: Row, now: number): void {
    this.store.putRow(row.id, null);
    const last = this.recorded.get(row.id);
    if (last && last.state !== "exited")
      this.record({ ...last, at: now, state: "exited", reason: null, caption: null });
    this.recorded.delete(row.id);
  }

  /** Notes that Beckon saw nothing between two times: it was stopped, or the machine slept. */
  blind(from: number, to: number): void {
    if (to - from < GAP_MS) return;
    for (const last of this.recorded.values()) {
      if (last.state !== "exited" && last.state !== "unknown")
        this.record({
          ...last,
          at: Math.max(from, last.at),
          state: "unknown",
          reason: null,
          caption: null,
        });
    }
  }

  shift(byMs: number): void {
    for (const [id, last] of this.recorded) this.recorded.set(id, { ...last, at: last.at + byMs });
  }

  /** Writes what could wait. While the store fails, it is tried only with `retry`. */
  tick(retry: boolean): void {
    if (retry || !this.store.failing) this.store.flush();
  }

  /** All changes of one turn of the event loop share one commit. */
  writeSoon(): Promise<void> {
    this.urgent = true;
    return this.written();
  }

  /** Resolves at the end of this turn of the event loop, after any urgent write. */
  written(): Promise<void> {
    this.writing ??= new Promise((resolve) => {
      setImmediate(() => {
        const { urgent } = this;
        this.urgent = false;
        this.writing = null;
        if (urgent && !this.store.failing) this.store.flush();
        resolve();
      });
    });
    return this.writing;
  }

  private record(transition: Transition): void {
    this.recorded.set(transition.session, transition);
    this.store.putTransition(transition);
  }
}
