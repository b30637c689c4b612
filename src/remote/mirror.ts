import * as z from "zod/mini";
import type { Engine } from "../engine/engine.ts";
import { isCutOff } from "../sessions/advance.ts";
import { forExport, lastNewsAt } from "../sessions/mirrored.ts";
import { TooManySessions } from "../sessions/roster.ts";
import type { Row } from "../sessions/row.ts";
import { shiftRow } from "../sessions/shift.ts";
import type { Text } from "../sessions/text.ts";
import { rowSchema } from "../store/row-schema.ts";
import type { Store } from "../store/store.ts";
import { MAX_ROWS } from "./protocol.ts";

export interface SentRow {
  id: string;
  row: unknown;
  text?: unknown;
}

/** An offset that is this close to a new measurement stays, so that no time here jitters. */
const OFFSET_TOLERANCE_MS = 250;
/** A message that seems to have travelled for longer, or to be from the future, is suspect. */
const TRAVEL_MS = { least: -2000, most: 10_000 };

const memorySchema = z.object({
  /** What is added to the host's times to get this machine's. */
  offsetMs: z.number(),
  /** The rows that have left the list here, with the host's time of their last news. */
  dismissed: z.array(z.tuple([z.string(), z.number()])),
});
const textSchema = z.object({
  title: z.optional(z.string()),
  reply: z.optional(z.object({ at: z.number(), text: z.string() })),
  requests: z.optional(z.array(z.object({ id: z.string(), text: z.string() }))),
} satisfies Record<keyof Text, unknown>);
const remoteRowSchema = z.compile(rowSchema);

/** Keeps the rows of one host the same as the remote engine's. All that it is given is suspect. */
export class Mirror {
  /** The host's ids of the rows that could not be taken. */
  readonly refused = new Set<string>();
  private readonly rows = new Map<string, Row>();
  private readonly dismissed: Map<string, number>;
  private offsetMs: number;
  private list: Map<string, SentRow> | null = null;

  constructor(
    private readonly host: string,
    private readonly engine: Engine,
    private readonly store: Pick<Store, "loadNote" | "putNote">,
  ) {
    const memory = store.loadNote(this.noteKey, memorySchema);
    this.offsetMs = memory?.offsetMs ?? 0;
    this.dismissed = new Map(memory?.dismissed);
    for (const row of engine.rows) if (row.host === host && row.far) this.rows.set(row.far.id, row);
  }

  /** The remote engine read its clock as `remoteNow` at some time between `askedAt` and now. */
  beginList(remoteNow: number, askedAt: number): void {
    const [least, most] = [askedAt - remoteNow, this.engine.world.now() - remoteNow];
    const stillFits =
      this.offsetMs >= least - OFFSET_TOLERANCE_MS && this.offsetMs <= most + OFFSET_TOLERANCE_MS;
    if (!stillFits) this.offsetMs = Math.round((least + most) / 2);
    this.list = new Map();
    this.refused.clear();
  }

  /** Takes the whole list at once, so that what changed during a cut is one burst. */
  endList(): void {
    const list = this.list ?? new Map<string, SentRow>();
    this.list = null;
    const ofHost = [...this.engine.rows].filter(({ host }) => host === this.host);
    for (const row of ofHost) if (!row.far || !list.has(row.far.id)) this.drop(row);
    for (const id of this.dismissed.keys()) if (!list.has(id)) this.dismissed.delete(id);
    for (const sent of list.values()) this.take(sent);
    this.remember();
  }

  fitsClock(remoteNow: number): boolean {
    const travelMs = this.engine.world.now() - (remoteNow + this.offsetMs);
    return travelMs >= TRAVEL_MS.least && travelMs <= TRAVEL_MS.most;
  }

  take(sent: SentRow): void {
    const held = this.list ?? this.rows;
    const hasRoom = held.has(sent.id) || held.size < MAX_ROWS;
    if (!hasRoom) this.refuse(sent.id);
    else if (this.list) this.list.set(sent.id, sent);
    else this.mirror(sent);
  }

  gone(id: string): void {
    const row = this.rows.get(id);
    if (row) this.drop(row);
    this.list?.delete(id);
    this.refused.delete(id);
    if (this.dismissed.delete(id)) this.remember();
  }

  /** A row that left the list here, as a crash does once seen, stays away until it has news. */
  removed(row: Row): void {
    const id = row.far?.id;
    if (id === undefined || this.rows.get(id) !== row) return;
    this.rows.delete(id);
    const hasRoom = this.dismissed.size < MAX_ROWS;
    if (isCutOff(row) || !hasRoom) return;
    this.dismissed.set(id, Math.ceil(lastNewsAt(row) - this.offsetMs) + 1);
    this.remember();
  }

  /** Follows a row again that the user brings back. False if it has ended on the host since. */
  adopt(row: Row): boolean {
    const id = row.far?.id ?? "";
    if (this.rows.has(id)) return true;
    if (!this.dismissed.delete(id) && !isCutOff(row)) return false;
    this.rows.set(id, row);
    this.remember();
    return true;
  }

  private get noteKey(): string {
    return `host:${this.host}`;
  }

  private mirror({ id, row: sent, text }: SentRow): void {
    const remoteRow = remoteRowSchema.safeParse(sent).data;
    if (remoteRow && lastNewsAt(remoteRow) <= (this.dismissed.get(id) ?? -1)) return;
    if (this.dismissed.delete(id)) this.remember();
    const copy = remoteRow && this.inLocalTime({ ...forExport(remoteRow), id });
    if (!copy) {
      this.refuse(id);
      return;
    }
    try {
      const words = textSchema.safeParse(text).data ?? {};
      const row = this.engine.mirror(this.host, this.rows.get(id), copy, words);
      // A row may be so old that it has left the list at once.
      if (this.engine.withId(row.id)) this.rows.set(id, row);
      this.refused.delete(id);
    } catch (error) {
      if (!(error instanceof TooManySessions)) throw error;
      this.refuse(id);
    }
  }

  /** Undefined if a time falls outside what a date can hold. */
  private inLocalTime(row: Row): Row | undefined {
    if (this.offsetMs === 0) return row;
    shiftRow(row, this.offsetMs);
    return remoteRowSchema.safeParse(row).data;
  }

  /** What was known of the row is no longer true, so it goes too. */
  private refuse(id: string): void {
    const row = this.rows.get(id);
    if (row) this.drop(row);
    if (this.refused.size < MAX_ROWS) this.refused.add(id);
  }

  private drop(row: Row): void {
    if (row.far) this.rows.delete(row.far.id);
    this.engine.remove(row);
  }

  private remember(): void {
    const { offsetMs, dismissed } = this;
    this.store.putNote(this.noteKey, { offsetMs, dismissed: [...dismissed] });
  }
}
