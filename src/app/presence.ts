import type { Engine } from "../engine/engine.ts";
import { placeOf } from "../engine/place.ts";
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
    if (!settings.presence || !row.surroundings.terminal || row.host !== null) return false;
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
    const asked = rows.flatMap((row) => {
      const place = this.matters(row) && placeOf(row);
      return place ? { row, place, since: row.shown.since } : [];
    });
    const unseen = rows.filter((row) => this.isUnseenFinish(row));
    this.lastKeyAt = new Map(unseen.map((row) => [row, this.keyTimeOf(row)]));
    for (const row of rows) if (!asked.some((one) => one.row === row)) engine.look(row, false);

    const places = asked.map(({ place }) => place);
    const looks = places.length > 0 ? await this.lookedAt(places).catch(() => []) : [];
    for (const [index, { row, since }] of asked.entries()) {
      const isSameState = row.shown.since === since;
      if (isSameState) engine.look(row, looks[index] === true);
    }
    const hasNewWait = asked.some(({ since }) => engine.world.now() - since < OLD_WAIT_MS);
    this.asksAtEveryPoll = hasNewWait || looks.some(Boolean);
  }

  private isUnseenFinish(row: Row): boolean {
    const view = this.engine.view(row);
    return view !== null && awaitsLook(view);
  }

  private keyTimeOf({ host, surroundings: { terminal } }: Row): number {
    const times = host === null && terminal?.tty && this.engine.world.terminalTimes(terminal.tty);
    return times ? times.inputAt : 0;
  }
}
