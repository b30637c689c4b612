import type { Engine } from "../engine/engine.ts";
import { placeOf } from "../engine/place.ts";
import type { Visits } from "../remote/visits.ts";
import { countsFrom, type Rules } from "../sessions/attention.ts";
import type { Row } from "../sessions/row.ts";
import { awaitsLook } from "../sessions/view.ts";
import type { Place } from "../terminals/place.ts";

export type LookedAt = (places: readonly Place[]) => Promise<boolean[]>;

/** A finish is asked about for this long. Later, only after a key in its terminal. */
const FRESH_FINISH_MS = 8000;
/** Once every wait is this old and nobody is looking, only every third poll asks. */
const OLD_WAIT_MS = 60_000;

/** Asks whether the user is looking, only about rows for which it matters. */
export class Presence {
  /** Answers for the rows that an engine on a host watches. */
  hosts: Pick<Visits, "lookedAt" | "lastKeyAt"> | undefined;
  private asking: Promise<void> | null = null;
  private asksAtEveryPoll = true;
  private polls = 0;
  /** The time of the last key in each unread row's terminal, as of the last question. */
  private lastKeyAt = new Map<Row, number>();

  constructor(
    private readonly engine: Engine,
    private readonly settings: () => Rules & { presence: boolean },
    private readonly lookedAt: LookedAt,
  ) {}

  /** Whether a look at the row's pane would change anything now. */
  matters(row: Row): boolean {
    const settings = this.settings();
    const hasPane = row.host === null ? row.surroundings.terminal : row.far;
    if (!settings.presence || !hasPane) return false;
    if (countsFrom(row, settings) !== null) return true;
    if (!this.isUnseenFinish(row)) return false;
    const isFresh = this.engine.world.now() - row.shown.since < FRESH_FINISH_MS;
    const keyBefore = this.lastKeyAt.get(row);
    return isFresh || (keyBefore !== undefined && keyBefore !== this.keyTimeOf(row));
  }

  /** For once a second. */
  poll(): void {
    if (this.asksAtEveryPoll || ++this.polls % 3 === 0) void this.ask();
  }

  ask(): Promise<void> {
    this.asking ??= this.askNow().finally(() => {
      this.asking = null;
    });
    return this.asking;
  }

  private async askNow(): Promise<void> {
    const { engine } = this;
    const rows = [...engine.rows];
    const asked = rows
      .filter((row) => this.matters(row))
      .map((row) => ({ row, since: row.shown.since }));
    const unseen = rows.filter((row) => this.isUnseenFinish(row));
    this.lastKeyAt = new Map(unseen.map((row) => [row, this.keyTimeOf(row)]));
    for (const row of rows) if (!asked.some((one) => one.row === row)) engine.look(row, false);

    const inFront = await this.inFront(asked.map(({ row }) => row));
    for (const { row, since } of asked) {
      const isSameState = row.shown.since === since;
      if (isSameState) engine.look(row, inFront.has(row));
    }
    const hasNewWait = asked.some(({ since }) => engine.world.now() - since < OLD_WAIT_MS);
    this.asksAtEveryPoll = hasNewWait || inFront.size > 0;
  }

  private async inFront(rows: readonly Row[]): Promise<Set<Row>> {
    const here = rows.filter((row) => placeOf(row));
    const far = rows.filter((row) => row.far);
    const [looksHere, looksFar] = await Promise.all([
      here.length > 0
        ? this.lookedAt(here.flatMap((row) => placeOf(row) ?? [])).catch(() => [])
        : [],
      far.length > 0 ? this.hosts?.lookedAt(far).catch(() => []) : [],
    ]);
    return new Set([
      ...here.filter((_, at) => looksHere[at]),
      ...far.filter((_, at) => looksFar?.[at]),
    ]);
  }

  private isUnseenFinish(row: Row): boolean {
    const view = this.engine.view(row);
    return view !== null && awaitsLook(view);
  }

  private keyTimeOf({ host, far, surroundings: { terminal } }: Row): number {
    if (far) return this.hosts?.lastKeyAt() ?? 0;
    const times = host === null && terminal?.tty && this.engine.world.terminalTimes(terminal.tty);
    return times ? times.inputAt : 0;
  }
}
