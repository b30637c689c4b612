import { hasSubagent } from "../sessions/evidence.ts";
import { currentOf, type Row } from "../sessions/row.ts";
import type { Fact, Source, Stamp } from "../sessions/signal.ts";

/** One turn is not enough, since a source may tell of it a moment after the others. */
const MISSED_TURNS = 2;
/** What is older than this comes from a look back into a transcript. */
const FRESH_MS = 10_000;
const ABOUT_A_TURN = new Set<Fact["kind"]>(["prompted", "worked", "ended", "status"]);

/** For one source: how many turns each other one has told of since it last spoke. */
type Missed = Map<Source, number>;

interface Tally {
  /** For each source that is in a turn: those that have not spoken since it began. */
  silent: Map<Source, Set<Source>>;
  /** When each source's last turn ended. A file that is read again repeats the earlier ones. */
  endedAt: Map<Source, number>;
  missed: Map<Source, Missed>;
}

/** Finds the sources that say nothing of a session's turns while another tells of them. */
export class QuietSources {
  private readonly tallies = new WeakMap<Row, Tally>();

  /** `expected` are those that speak in every turn. */
  constructor(private readonly expected: readonly Source[]) {}

  of(row: Readonly<Row>): Source[] {
    const { missed } = this.tallies.get(row) ?? {};
    const isQuiet = (source: Source): boolean =>
      missed
        ?.get(source)
        ?.values()
        .some((turns) => turns >= MISSED_TURNS) ?? false;
    return this.expected.filter(isQuiet);
  }

  /** A hook shows that hooks work, also where it has nothing to add. */
  spoke(row: Row, source: Source): void {
    const tally = this.tallies.get(row);
    tally?.missed.delete(source);
    for (const others of tally?.silent.values() ?? []) others.delete(source);
  }

  hear(row: Row, { at, source }: Stamp, facts: readonly Fact[], now: number): void {
    const told = facts.filter(({ kind }) => ABOUT_A_TURN.has(kind));
    // A script may be run with no files, and a host's own engine reads its files.
    if (told.length === 0 || row.host !== null || row.surroundings.headless) return;
    const { silent, endedAt, missed } = this.tallies.getOrInsertComputed(row, () => ({
      silent: new Map(),
      endedAt: new Map(),
      missed: new Map(),
    }));
    for (const fact of told) {
      const isLostStatus = fact.kind === "status" && fact.status === null;
      if (!isLostStatus) this.spoke(row, source);
      const isNew = now - at < FRESH_MS && at >= (endedAt.get(source) ?? 0);
      if (fact.kind === "prompted" && isNew && !silent.has(source))
        silent.set(source, new Set(this.expected));
      if (fact.kind !== "ended") continue;
      const others = silent.get(source) ?? [];
      silent.delete(source);
      endedAt.set(source, Math.max(at, endedAt.get(source) ?? 0));
      for (const other of others) {
        if (other === "status" && isKeptBusy(row)) continue;
        const turns = missed.getOrInsertComputed(other, () => new Map());
        turns.set(source, (turns.get(source) ?? 0) + 1);
      }
    }
  }
}

/** A subagent keeps the status busy from turn to turn, so it has nothing new to say. */
function isKeptBusy(row: Row): boolean {
  const evidence = currentOf(row)?.evidence;
  return evidence?.reading?.is === "busy" && hasSubagent(evidence);
}
