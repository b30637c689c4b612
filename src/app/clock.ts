import { EventEmitter } from "node:events";
import { type Cancel, MINUTE_MS, SYSTEM_TIMERS, type Timers } from "./timers.ts";

/** A smaller step back is waited out. */
const SET_BACK_MS = 2000;

/**
 * The wall clock, which tells when it is set back. A step forward cannot be told from sleep, and is
 * treated as that.
 */
export class Clock extends EventEmitter<{ setBack: [byMs: number] }> {
  private last: number;

  constructor(
    private readonly wall: () => number = Date.now,
    readonly timers: Timers = SYSTEM_TIMERS,
  ) {
    super();
    this.last = wall();
  }

  /** Never less than the time before, except after `setBack`. */
  readonly now = (): number => {
    const now = this.wall();
    const step = now - this.last;
    if (step > -SET_BACK_MS && step < 0) return this.last;
    this.last = now;
    if (step < 0) this.emit("setBack", step);
    return now;
  };
}

/** One timer for a deadline that keeps changing. */
export class Alarm {
  private cancel: Cancel | undefined;
  private at = Number.POSITIVE_INFINITY;

  constructor(
    private readonly clock: Clock,
    private readonly ring: () => void,
  ) {}

  /** Rings at `at` at the latest. */
  set(at: number): void {
    if (at >= this.at) return;
    this.clear();
    this.at = at;
    // Timers stand still in sleep and overflow after 24 days, so a long wait is taken in steps.
    const waitMs = Math.min(Math.max(0, Math.ceil(at - this.clock.now())), MINUTE_MS);
    this.cancel = this.clock.timers.after(waitMs, () => {
      this.clear();
      this.ring();
    });
  }

  clear(): void {
    this.cancel?.();
    this.at = Number.POSITIVE_INFINITY;
  }
}
