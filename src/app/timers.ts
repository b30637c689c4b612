export type Cancel = () => void;

/** The system's timers. A replay puts its own in their place. */
export interface Timers {
  after(ms: number, work: () => void): Cancel;
  every(ms: number, work: () => void): Cancel;
}

export const SYSTEM_TIMERS: Timers = {
  after(ms, work) {
    const timer = setTimeout(work, ms);
    return () => clearTimeout(timer);
  },
  every(ms, work) {
    const timer = setInterval(work, ms);
    return () => clearInterval(timer);
  },
};

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const DAY_MS = 24 * 60 * MINUTE_MS;
export const TICK_MS = 500;

/** Repeated jobs. They share one timer, since each wake-up of an idle program costs power. */
export class Schedule {
  private readonly jobs: { ticks: number; work: () => unknown }[] = [];
  private ticks = 0;
  stop: Cancel = () => {};

  constructor(
    private readonly timers: Timers,
    private readonly failed: (error: unknown) => void,
  ) {}

  /** `ms` is a multiple of the tick. Jobs that fall due together run in the order given. */
  every(ms: number, work: () => unknown): void {
    this.jobs.push({ ticks: Math.ceil(ms / TICK_MS), work });
  }

  start(): void {
    this.stop = this.timers.every(TICK_MS, () => this.tick());
  }

  private tick(): void {
    this.ticks++;
    for (const { ticks, work } of this.jobs) {
      if (this.ticks % ticks === 0) Promise.try(work).catch(this.failed);
    }
  }
}
