import type { Reading } from "../sessions/evidence.ts";
import { type Row, shownOf, subjectOf } from "../sessions/row.ts";
import type { EngineParts } from "./parts.ts";
import type { Runners } from "./runner.ts";

/** How long a status from before a restart stands without being read again. */
const RESTORED_STATUS_MS = 4000;

/** Takes up the stored rows after a restart, and lets go of what is no longer so. */
export class Restoration {
  private readings = new Set<Reading | null>();
  private restoredAt = 0;

  constructor(
    private readonly parts: EngineParts,
    private readonly runners: Runners,
  ) {}

  restore(stored: readonly Row[], setBackMs: number): void {
    const { world, roster } = this.parts;
    this.restoredAt = world.now();
    for (const row of stored) roster.restore(row);
    if (setBackMs < 0) roster.shift(setBackMs);
    const local = stored.filter(({ host }) => host === null);
    const conversations = local.flatMap((row) => row.conversations);
    this.readings = new Set(conversations.flatMap(({ evidence }) => evidence.reading ?? []));
    for (const row of local) this.catchUp(row);
  }

  /** Learns what became of a row while it was not watched. */
  catchUp(row: Row): void {
    const { world, processes, intake } = this.parts;
    if (row.host !== null || row.death) return;
    this.resumeTranscripts(row);
    if (!row.process || processes.lives(row.process)) return;
    const stamp = { at: world.now(), source: "process" } as const;
    // The last status may be long out of date, and nothing will renew it.
    for (const { id } of row.conversations)
      intake.emit(subjectOf(row, id), stamp, [{ kind: "status", status: null }]);
    // The turn's end and a goodbye may have gone unheard. Only a transcript can rule that out.
    const shown = shownOf(row);
    const diedInTurn = shown?.details.transcript !== undefined && shown.evidence.end === null;
    const leader = row.surroundings.terminal?.leader;
    const terminalExists = !leader || processes.lives(leader);
    // With no terminal to outlive it, nothing tells its death from a logout or a reboot.
    const mayHaveQuit = !diedInTurn || !leader;
    intake.emit(subjectOf(row), stamp, [{ kind: "died", terminalExists, mayHaveQuit }]);
  }

  /** Whether the row rests on a status from before the restart, which a feed has yet to renew. */
  isStale(row: Row): boolean {
    return row.conversations.some(
      ({ evidence }) => !evidence.closed && this.readings.has(evidence.reading),
    );
  }

  /** Drops each restored status that no source has read again in time. */
  dropStaleStatus(): void {
    const { world, roster, intake } = this.parts;
    const stamp = { at: world.now(), source: "status" } as const;
    if (this.readings.size === 0 || stamp.at - this.restoredAt <= RESTORED_STATUS_MS) return;
    for (const row of roster.rows) {
      const stale = row.conversations.filter(({ evidence }) => this.readings.has(evidence.reading));
      for (const { id } of stale)
        intake.emit(subjectOf(row, id), stamp, [{ kind: "status", status: null }]);
    }
    this.readings.clear();
  }

  shift(byMs: number): void {
    this.restoredAt += byMs;
  }

  private resumeTranscripts(row: Row): void {
    const runner = this.runners.named(row.agent);
    for (const { id, details, evidence } of row.conversations) {
      const { transcript } = details;
      if (transcript && !evidence.closed)
        runner?.guard((adapter) => adapter.resume?.(subjectOf(row, id), transcript));
    }
  }
}
