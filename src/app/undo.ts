import type { Engine } from "../engine/engine.ts";
import type { Marks, Row } from "../sessions/row.ts";
import type { SessionAction } from "../sessions/session.ts";
import { MINUTE_MS } from "./timers.ts";

const KEPT_MS = 10 * MINUTE_MS;

interface Step {
  row: Row;
  at: number;
  /** When the state began that the action was about. */
  since: number;
  /** The marks that the action changed, as they were. */
  marks: Marks;
}

/** Remembers the last forget or dismissal of each session, so that a slip can be taken back. */
export class Undo {
  private readonly steps = new Map<string, Step>();

  /** `adopt` readies a row that has left for its return. False if its host no longer has it. */
  constructor(
    private readonly engine: Engine,
    private readonly adopt: (row: Row) => boolean,
  ) {}

  act(row: Row, action: SessionAction): void {
    const { since } = row.shown;
    const before = { ...row.marks };
    this.engine.act(row, action);
    if (!["forget", "dismiss", "seen"].includes(action.kind)) return;
    const names = Object.keys({ ...before, ...row.marks }) as (keyof Marks)[];
    const changed = names.filter((name) => before[name] !== row.marks[name]);
    const marks = Object.fromEntries(changed.map((name) => [name, before[name]]));
    this.dropOld();
    const last = this.steps.get(row.id);
    const wasDismissed = before.seenAt !== undefined && !before.onlyVisited;
    const repeatsLast = action.kind !== "forget" && wasDismissed && last?.since === since;
    if (repeatsLast) Object.assign(marks, last.marks);
    this.steps.set(row.id, { row, at: this.engine.world.now(), since, marks });
  }

  /** False if there is nothing to take back, or the session has moved on. */
  takeBack(id: string): boolean {
    this.dropOld();
    const step = this.steps.get(id);
    this.steps.delete(id);
    if (!step || step.row.shown.since !== step.since) return false;
    const { row, marks } = step;
    const isListed = this.engine.withId(id) !== undefined;
    return (isListed || this.adopt(row)) && this.engine.putBack(row, marks);
  }

  private dropOld(): void {
    const now = this.engine.world.now();
    for (const [id, { at }] of this.steps) if (now - at > KEPT_MS) this.steps.delete(id);
  }
}
