import type { Engine } from "../engine/engine.ts";
import { placeOf } from "../engine/place.ts";
import type { Visits } from "../remote/visits.ts";
import { countsFrom, type Rules } from "../sessions/attention.ts";
import { seeableFrom } from "../sessions/marks.ts";
import { type Row, shownOf } from "../sessions/row.ts";
import type { Place } from "../terminals/place.ts";

/**
 * Answers one question about the user for each place, with null for a doubt. No state has changed
 * for `maxAgeMs`.
 */
export type AskAboutPlaces = (
  places: readonly Place[],
  maxAgeMs: number,
) => Promise<(boolean | null)[]>;

export interface PresenceQuestions {
  lookedAt: AskAboutPlaces;
  /** Whether the user is known to be at another pane. */
  elsewhere: AskAboutPlaces;
  /** The time since the last key or move of the pointer, where the desktop tells it. */
  idleMs(): Promise<number | undefined>;
  /** Whether a window or a terminal may have changed since this was last asked. */
  hasChanged(): boolean;
}

/** A finish on a host is asked about for this long. Later, only after a key in an ssh login. */
const FRESH_FINISH_MS = 8000;
/** Some changes, such as the user's return, bring no event. They are looked for this often. */
const POLLS_PER_CHECK = 3;
/** Once every wait is this old and nobody is looking, nothing but those checks is made. */
const OLD_WAIT_MS = 60_000;
/** However calm it is, a screen that was locked is noticed within this time. */
const MAX_ANSWER_AGE_MS = 15_000;
/** The Enter that sent a prompt is let go within this time, and that is input too. */
const KEY_HELD_MS = 250;

/** Asks where the user is, only about rows for which it matters. */
export class Presence {
  /** Answers for the rows that an engine on a host watches. */
  hosts: Pick<Visits, "lookedAt" | "elsewhere" | "lastKeyAt"> | undefined;
  /** The rows that count, will count or are unread. */
  private readonly waiting = new Set<Row>();
  private asking: Promise<void> | null = null;
  private followsClosely = true;
  private hasRemoteRows = false;
  private polls = 0;
  private lookedAtBefore = new Set<Row>();
  /** For each row whose pane was known not to be in front at the last question, its `since` then. */
  private readonly awayDuring = new WeakMap<Row, number>();
  /** The time of the last key in an ssh login, as of the last question. */
  private lastSshKeyAt: number | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly settings: () => Rules & { presence: boolean; unreadAfter: number },
    private readonly questions: PresenceQuestions,
  ) {}

  changed(row: Row): void {
    const settings = this.settings();
    const waits = countsFrom(row, settings) !== null || this.engine.view(row)?.session.unread;
    if (waits && settings.presence && hasPane(row)) this.waiting.add(row);
    else this.waiting.delete(row);
  }

  removed(row: Row): void {
    this.waiting.delete(row);
  }

  /** Whether a look at the row's pane would change anything now. */
  matters(row: Row): boolean {
    if (!this.waiting.has(row)) return false;
    if (!row.far || countsFrom(row, this.settings()) !== null) return true;
    return this.ageOf(row) < FRESH_FINISH_MS || this.lastSshKeyAt !== this.hosts?.lastKeyAt();
  }

  /** For once a second. */
  poll(): void {
    if (this.asking || this.waiting.size + this.lookedAtBefore.size === 0) return;
    const hasChanged = this.questions.hasChanged() || this.hasRemoteRows;
    const isCheckDue = ++this.polls % POLLS_PER_CHECK === 0;
    if (isCheckDue || (hasChanged && this.followsClosely)) void this.ask();
  }

  ask(): Promise<void> {
    this.asking ??= this.askWhoIsLookedAt()
      .then(() => this.askWhoIsElsewhere())
      .finally(() => {
        this.asking = null;
      });
    return this.asking;
  }

  private async askWhoIsLookedAt(): Promise<void> {
    const { engine } = this;
    const rows = [...this.waiting];
    const asked = rows.filter((row) => this.matters(row));
    this.hasRemoteRows = rows.some(({ far }) => far);
    if (this.hasRemoteRows) this.lastSshKeyAt = this.hosts?.lastKeyAt();
    const since = new Map(asked.map((row) => [row, row.shown.since]));
    const answers = await this.answersTo("lookedAt", asked);
    const mayBeSeen = asked.some((row) => answers.get(row) && this.seeableFrom(row) !== null);
    const inputAt = mayBeSeen ? await this.lastInputAt() : undefined;
    const standing = asked.filter((row) => row.shown.since === since.get(row));
    const lookedAt = new Set(standing.filter((row) => answers.get(row)));
    for (const row of this.lookedAtBefore) if (!lookedAt.has(row)) engine.look(row, false);
    for (const row of lookedAt) this.takeLook(row, inputAt);
    for (const row of standing)
      if (answers.get(row) === false) this.awayDuring.set(row, row.shown.since);
    this.lookedAtBefore = lookedAt;
    this.followsClosely = lookedAt.size > 0 || asked.some((row) => this.ageOf(row) < OLD_WAIT_MS);
  }

  /** A pane that was in front all along is seen only by input: the user may have walked off. */
  private takeLook(row: Row, desktopInputAt: number | undefined): void {
    const { engine } = this;
    engine.look(row, true);
    const hasArrived = this.awayDuring.get(row) === row.shown.since;
    this.awayDuring.delete(row);
    const from = this.seeableFrom(row);
    if (from === null) return;
    const at = hasArrived ? engine.world.now() : (desktopInputAt ?? this.lastKeyAt(row));
    const isPromptsEnter =
      !hasArrived && at < (shownOf(row)?.evidence.promptedAt ?? 0) + KEY_HELD_MS;
    if (at > from && !isPromptsEnter) engine.act(row, { kind: "visit", at });
  }

  private seeableFrom(row: Row): number | null {
    return seeableFrom(row, this.settings());
  }

  /** The clock is read first, so that a slow answer makes the input seem no later than it was. */
  private async lastInputAt(): Promise<number | undefined> {
    const askedAt = this.engine.world.now();
    const idleMs = await this.questions.idleMs().catch(() => undefined);
    return idleMs === undefined ? undefined : askedAt - idleMs;
  }

  private lastKeyAt(row: Row): number {
    if (row.far) return this.hosts?.lastKeyAt() ?? 0;
    const tty = row.surroundings.terminal?.tty;
    return (tty && this.engine.world.terminalTimes(tty)?.inputAt) || 0;
  }

  /** A short turn's finish is announced once it has lain unread while the user is elsewhere. */
  private async askWhoIsElsewhere(): Promise<void> {
    const { engine } = this;
    const { unreadAfter } = this.settings();
    const lainUnread = [...this.waiting].filter((row) => {
      const view = engine.view(row);
      const isUntold = view?.finish && view.session.unread && !view.elsewhere;
      return isUntold && this.ageOf(row) >= unreadAfter;
    });
    for (const [row, isElsewhere] of await this.answersTo("elsewhere", lainUnread))
      if (isElsewhere) engine.tell(row, "terminal", [{ kind: "elsewhere", known: true }]);
  }

  /** The answer for each row whose state has not changed meanwhile. */
  private async answersTo(
    question: "lookedAt" | "elsewhere",
    rows: readonly Row[],
  ): Promise<Map<Row, boolean | null | undefined>> {
    if (rows.length === 0) return new Map();
    const since = new Map(rows.map((row) => [row, row.shown.since]));
    const here = rows.filter((row) => placeOf(row));
    const far = rows.filter((row) => row.far);
    const places = here.flatMap((row) => placeOf(row) ?? []);
    const maxAgeMs = Math.min(MAX_ANSWER_AGE_MS, ...here.map((row) => this.ageOf(row)));
    const [answersHere, answersFar] = await Promise.all([
      here.length > 0 ? this.questions[question](places, maxAgeMs).catch(() => []) : [],
      far.length > 0 ? this.hosts?.[question](far).catch(() => []) : [],
    ]);
    const answers = [
      ...here.map((row, at) => [row, answersHere[at]] as const),
      ...far.map((row, at) => [row, answersFar?.[at]] as const),
    ];
    return new Map(answers.filter(([row]) => row.shown.since === since.get(row)));
  }

  private ageOf(row: Row): number {
    return this.engine.world.now() - row.shown.since;
  }
}

function hasPane(row: Row): boolean {
  return Boolean(row.host === null ? row.surroundings.terminal : row.far);
}
