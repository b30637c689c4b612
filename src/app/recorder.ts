import { givenNameOf, projectOf } from "../sessions/names.ts";
import type { Row, Shown } from "../sessions/row.ts";
import { isFolded } from "../sessions/session.ts";
import { isRequest, outOfSight, type Transition } from "../sessions/transition.ts";
import type { View } from "../sessions/view.ts";
import type { Store } from "../store/store.ts";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "./timers.ts";

/** A quick restart leaves no gap in the history. */
const LEAST_GAP_MS = 2 * SECOND_MS;
/** For how long after a transition Beckon marks, each second, that it still runs. */
const MARKING_MS = 10 * SECOND_MS;

/** Decides what goes to the store, and when. A change of state is written before its answer. */
export class Recorder {
  /** The last transition of each session that history follows. */
  private readonly recorded = new Map<string, Transition>();
  private readonly folders = new WeakMap<Row, string | undefined>();
  private writing: Promise<void> | null = null;
  private urgent = false;
  private changedAt = 0;
  private markedAliveAt = 0;
  private pruneAt = 0;

  constructor(private readonly store: Store) {}

  /** Takes up the history of the stored rows, less the time in which Beckon was stopped. */
  restore(aliveAt: number, now: number): void {
    for (const transition of this.store.latest()) this.recorded.set(transition.session, transition);
    if (now < aliveAt) this.shift(now - aliveAt);
    this.recordGap(aliveAt, now);
  }

  changed(row: Row, view: View, before: Shown | null, now: number): void {
    const { state, reason, since } = row.shown;
    this.store.putRow(row.id, row);
    const isNewState = before?.state !== state || before.since !== since;
    if (isNewState || before.reason !== reason) void this.writeSoon();
    if (row.surroundings.demo) return;
    if (view.hidden) {
      this.endHistory(row, now);
      return;
    }
    const next = transitionOf(row, view, now);
    const hasMoved = this.folders.has(row) && this.folders.get(row) !== row.surroundings.cwd;
    this.folders.set(row, row.surroundings.cwd);
    const last = this.recorded.get(row.id);
    if (!last) {
      if (!isFolded(view.session) && state !== "unknown" && state !== "exited")
        this.record({ ...next, at: since }, now);
      return;
    }
    this.relabel(last, next.name ?? null, hasMoved ? last.project : next.project);
    const wasUnrecorded = last.state === "unknown" || last.state === "exited";
    const at = wasUnrecorded ? now : Math.max(since, last.at);
    const isNextRequest = state === "blocked" && before?.state === state && isNewState;
    // Two requests can read alike, so a moment of work stands between them.
    if (isNextRequest)
      this.record({ ...next, at, state: "working", reason: null, caption: null }, now);
    // A row that has just been restored has no `before`, so only history tells what is new.
    const hasBegunAgain = before === null ? Math.round(since) > last.at : isNewState;
    if (last.state !== state || hasBegunAgain) this.record({ ...next, at }, now);
    else if (differs(this.recorded.get(row.id) ?? last, next)) this.record(next, now);
  }

  removed(row: Row, now: number): void {
    this.store.putRow(row.id, null);
    this.endHistory(row, now);
    this.recorded.delete(row.id);
  }

  /** Notes that Beckon saw nothing between two times: it was stopped, or the machine slept. */
  recordGap(from: number, to: number): void {
    if (to - from < LEAST_GAP_MS) return;
    for (const last of this.recorded.values()) {
      if (last.state !== "exited" && last.state !== "unknown")
        this.record(outOfSight(last, Math.max(from, last.at)), to);
    }
  }

  shift(byMs: number): void {
    for (const [id, last] of this.recorded) this.recorded.set(id, { ...last, at: last.at + byMs });
    this.changedAt += byMs;
    this.markedAliveAt = 0;
  }

  tick(now: number): void {
    if (this.isAliveMarkDue(now)) {
      this.store.markAlive(now);
      this.markedAliveAt = now;
    }
    if (this.pruneAt <= now && !this.store.prune(now)) this.pruneAt = now + DAY_MS;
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

  /** After a kill, history runs up to the last mark. None is made while every session rests. */
  private isAliveMarkDue(now: number): boolean {
    const sinceMark = now - this.markedAliveAt;
    if (now - this.changedAt <= MARKING_MS) return sinceMark >= SECOND_MS;
    return sinceMark >= MINUTE_MS && this.recorded.values().some(isTimed);
  }

  private endHistory(row: Row, now: number): void {
    const last = this.recorded.get(row.id);
    if (last && last.state !== "exited")
      this.record({ ...outOfSight(last, now), state: "exited" }, now);
  }

  /** A rename, or the repository's name once it is known, also holds for the session's past. */
  private relabel(last: Transition, name: string | null, project: string): void {
    if (name === (last.name ?? null) && project === last.project) return;
    const { session } = last;
    this.store.putRelabel({ session, name, project: { from: last.project, to: project } });
    this.recorded.set(session, { ...last, name, project });
  }

  private record(transition: Transition, now: number): void {
    this.changedAt = now;
    this.recorded.set(transition.session, transition);
    this.store.putTransition(transition);
  }
}

function transitionOf(row: Row, { session, waits }: View, at: number): Transition {
  const { number, agent, state, reason, caption } = session;
  return {
    at,
    session: row.id,
    number,
    agent,
    project: projectOf(row),
    name: givenNameOf(row),
    state,
    reason,
    caption: state === "blocked" ? caption : null,
    unread: session.unread || (row.shown.finished && waits),
  };
}

/** Whether the stats count the time in this state: as work, as a wait, or as unread. */
function isTimed({ state, unread }: Transition): boolean {
  return !!unread || !["ready", "done", "unknown", "exited"].includes(state);
}

/** Whether a state that goes on has changed in something that history tells of. */
function differs(last: Transition, next: Transition): boolean {
  const hasLateCaption = last.caption === null && next.caption !== null;
  const hasLateReason = isRequest(next) && last.reason === null && next.reason !== null;
  const hasChanged = last.project !== next.project || !!last.unread !== next.unread;
  return hasChanged || hasLateCaption || hasLateReason;
}
