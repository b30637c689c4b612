const FIRST_WAIT_MS = 500;

/**
 * When to ask a terminal again. Asking starts a program, so it is done only after the terminal has
 * shown something, and less and less often while the answer stays the same.
 */
export class Pace {
  private askedAt = Number.NEGATIVE_INFINITY;
  private waitMs = 0;

  /** `urgent` skips the wait, as after a key press. */
  isDue(now: number, outputAt: number, urgent = false): boolean {
    const clockWasSetBack = now < this.askedAt;
    const hasWaited = urgent || now - this.askedAt >= this.waitMs;
    return clockWasSetBack || (outputAt > this.askedAt && hasWaited);
  }

  /** The question that was put at `at` brought nothing new. */
  slowDown(at: number, longestWaitMs: number): void {
    this.askedAt = at;
    this.waitMs = Math.min(Math.max(2 * this.waitMs, FIRST_WAIT_MS), longestWaitMs);
  }

  /** The question that was put at `at` brought news, so more may follow. */
  speedUp(at: number): void {
    this.askedAt = at;
    this.waitMs = 0;
  }
}
