import type { Engine } from "../engine/engine.ts";
import { placeOf } from "../engine/place.ts";
import { countsFrom, type Rules } from "../sessions/attention.ts";
import type { Row } from "../sessions/row.ts";
import { awaitsLook } from "../sessions/view.ts";
import type { Place } from "../terminals/place.ts";

export type LookedAt = (places: readonly Place[]) => Promise<boolean[]>;

/** How long a finish is asked about: until it would have been announced. Later, only when its terminal stirs. */
const FRESH_MS = 8000;

/** Asks whether the user is looking, but only about sessions for which it matters, so that an idle Beckon asks nothing. */
export class Presence {
  private asking: Promise<void> | null = null;
  private lively = true;
  private polls = 0;
  private readonly stirredAt = new WeakMap<Row, number>();

  constructor(
    private readonly engine: Engine,
    private readonly settings: () => Rules & { presence: boolean },
    private readonly lookedAt: LookedAt,
  ) {}

  matters(row: Row): boolean {
    const { terminal } = row.surroundings;
    const settings = this.settings();
    if (!settings.presence || !terminal || row.host !== null) return false;
    if (countsFrom(row, settings) !== null) return true;
    const view = this.engine.view(row);
    if (!view || !awaitsLook(view)) return false;
    const { world } = this.engine;
    const now = world.now();
    if (now - row.shown.since < FRESH_MS) return true;
    const inputAt = (terminal.tty && world.terminalTimes(terminal.tty)?.inputAt) || 0;
    const before = this.stirredAt.get(row);
    this.stirredAt.set(row, inputAt);
    return before !== undefined && before !== inputAt;
  }

  /** Every second. A wait that has stood for a minute, unwatched, is asked about at every third call. */
  poll(): void {
    if (this.lively || ++this.polls % 3 === 0) void this.ask();
  }

  ask(): Promise<void> {
    this.asking ??= this.askNow().finally(() => {
      this.asking = null;
    });
    return this.asking;
  }

  private async askNow(): Promise<void> {
    const { engine } = this;
    const { world } = engine;
    const asked = [...engine.rows].flatMap((row) => {
      const place = this.matters(row) && placeOf(row);
      if (!place) engine.look(row, false);
      return place ? { row, place, since: row.shown.since } : [];
    });
    const answers =
      asked.length > 0 ? await this.lookedAt(asked.map(({ place }) => place)).catch(() => []) : [];
    asked.forEach(({ row, since }, index) => {
      if (row.shown.since === since) engine.look(row, answers[index] === true);
    });
    this.lively = asked.some(({ since }, index) => answers[index] || world.now() - since < 60_000);
  }
}
