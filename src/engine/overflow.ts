import { applySignal, showsLife } from "../sessions/apply.ts";
import { newRow, type Row } from "../sessions/row.ts";
import type { ProcessId, Signal } from "../sessions/signal.ts";

/**
 * What is known of the agents that run here and found the list full. A file or a feed tells a thing
 * once, so it is kept until they have a row.
 */
export class Overflow {
  private readonly rows = new Map<number, Row>();

  constructor(private readonly lives: (process: ProcessId) => boolean) {}

  hold(process: ProcessId, signal: Signal, now: number): void {
    const known = this.take(process);
    if (!known && !showsLife(signal)) return;
    if (!known) this.dropDead();
    const row = known ?? newRow(signal.subject, 0, signal.at, now);
    applySignal(row, signal, now);
    this.rows.set(process.pid, row);
  }

  take({ pid, start }: ProcessId): Row | undefined {
    const row = this.rows.get(pid);
    this.rows.delete(pid);
    return row?.process?.start === start ? row : undefined;
  }

  private dropDead(): void {
    for (const [pid, { process }] of this.rows)
      if (!process || !this.lives(process)) this.rows.delete(pid);
  }
}
