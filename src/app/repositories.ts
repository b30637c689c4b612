import type { Engine } from "../engine/engine.ts";
import { isHeadless, isMidTurn, type Row, type Shown } from "../sessions/row.ts";
import type { Surroundings } from "../sessions/signal.ts";
import type { gitState } from "../watch/git.ts";
import type { repositoryOf } from "../watch/repository.ts";
import type { Timers } from "./timers.ts";

export type GitState = typeof gitState;
export type RepositoryOf = typeof repositoryOf;

/** Lets the sessions of one burst share an answer, and lets the icon change before git starts. */
const PAUSE_MS = 200;
const NO_REPOSITORY = { project: null, worktree: null };

/** Asks git about a session's folder when it appears and when a turn ends, a folder at a time. */
export class Repositories {
  private readonly waiting = new Map<string, Set<Row>>();
  private readonly askedAbout = new WeakMap<Row, string>();
  private busy = false;

  constructor(
    private readonly engine: Engine,
    private readonly timers: Timers,
    private readonly gitState: GitState,
    private readonly repositoryOf: RepositoryOf | undefined,
  ) {}

  changed(row: Row, before: Shown | null): void {
    const { cwd } = row.surroundings;
    if (!cwd || isHeadless(row) || row.host !== null || row.shown.state === "exited") return;
    const turnEnded = before !== null && isMidTurn(before.state) && !isMidTurn(row.shown.state);
    if (!turnEnded && this.askedAbout.get(row) === cwd) return;
    this.askedAbout.set(row, cwd);
    this.waiting.set(cwd, (this.waiting.get(cwd) ?? new Set()).add(row));
    if (this.busy) return;
    this.busy = true;
    this.timers.after(PAUSE_MS, () => void this.work());
  }

  private async work(): Promise<void> {
    const asked = [...this.waiting];
    this.waiting.clear();
    // Names first, for all of them: counting the changes can take seconds in a large repository.
    const named = [];
    for (const [cwd, rows] of asked) {
      const repository = (await this.repositoryOf?.(cwd)) ?? null;
      this.tell(rows, cwd, repository ?? NO_REPOSITORY);
      named.push({ cwd, rows, repository });
    }
    for (const { cwd, rows, repository } of named)
      this.tell(rows, cwd, await this.gitState(cwd, repository));
    this.busy = this.waiting.size > 0;
    if (this.busy) this.timers.after(PAUSE_MS, () => void this.work());
  }

  private tell(rows: Iterable<Row>, cwd: string, surroundings: Surroundings): void {
    for (const row of rows) {
      const known = row.surroundings;
      const isNews = !Bun.deepEquals(known, { ...known, ...surroundings });
      if (known.cwd === cwd && isNews)
        this.engine.tell(row, "process", [{ kind: "placed", surroundings }]);
    }
  }
}
