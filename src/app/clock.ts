const SET_BACK_MS = 2000;

/** The wall clock, and a word when it is set back. Set forward, it cannot be told from sleep, and is treated as that. */
export class Clock {
  onSetBack: (byMs: number) => void = () => {};
  private last: number;

  constructor(private readonly wall: () => number = Date.now) {
    this.last = wall();
  }

  /** Never less than the time before, except after `onSetBack`. */
  readonly now = (): number => {
    const now = this.wall();
    const step = now - this.last;
    if (step > -SET_BACK_MS && step < 0) return this.last;
    this.last = now;
    if (step < 0) this.onSetBack(step);
    return now;
  };
}

/** One timer for a deadline that keeps changing. */
export class Alarm {
  private timer: Timer | undefined;
  private at = Number.POSITIVE_INFINITY;

  constructor(
    private readonly now: () => number,
    private readonly ring: () => void,
  ) {}

  /** Rings at `at` at the latest. */
  set(at: number): void {
    if (at >= this.at) return;
    this.clear();
    this.at = at;
    // Timers stand still in sleep and overflow after 24 days, so a long wait is taken in steps.
    this.timer = setTimeout(
      () => {
        this.clear();
        this.ring();
      },
      Math.min(Math.max(0, Math.ceil(at - this.now())), 60_000),
    );
  }

  clear(): void {
    clearTimeout(this.timer);
    this.at = Number.POSITIVE_INFINITY;
  }
}
