import type { Engine } from "../engine/engine.ts";
import { isMidTurn, type Row, type Shown } from "../sessions/row.ts";
import { gitState } from "../watch/git.ts";

/** Asks git about a session's folder when the session appears and when a turn ends, one folder at a time. */
export class Repositories {
  private readonly waiting = new Map<string, Set<Row>>();
  private readonly askedAbout = new WeakMap<Row, string>();
  private busy = false;

  constructor(private readonly engine: Engine) {}

  changed(row: Row, before: Shown | null): void {
    const { cwd, headless } = row.surroundings;
    if (!cwd || headless || row.host !== null || row.shown.state === "exited") return;
    const turnEnded = before !== null && isMidTurn(before.state) && !isMidTurn(row.shown.state);
    if (!turnEnded && this.askedAbout.get(row) === cwd) return;
    this.askedAbout.set(row, cwd);
    this.waiting.set(cwd, (this.waiting.get(cwd) ?? new Set()).add(row));
    if (this.busy) return;
    this.busy = true;
    // The pause lets the sessions of one burst share an answer, and keeps git off the way to the icon.
    setTimeout(() => void this.work(), 200);
  }

  private async work(): Promise<void> {
    for (const [cwd, rows] of [...this.waiting]) {
      this.waiting.delete(cwd);
      const surroundings = await gitState(cwd);
      for (const row of rows) {
        if (
          row.surroundings.cwd !== cwd ||
          ((row.surroundings.branch ?? null) === surroundings.branch &&
            (row.surroundings.changes ?? null) === surroundings.changes)
        )
          continue;
        this.engine.tell(row, "process", [{ kind: "placed", surroundings }]);
      }
    }
    this.busy = this.waiting.size > 0;
    if (this.busy) setTimeout(() => void this.work(), 200);
  }
}
