const FIRST_WAIT_MS = 500;

/**
 * When to ask a terminal again. Asking starts a program, so it is done only after the terminal has
 * shown something, and less and less often while the answer stays the same.
 */
export class PollBackoff {
  private askedAt = Number.NEGATIVE_INFINITY;
  private waitMs = 0;

  /** `urgent` skips the wait, as after a key press. */
  isDue(now: number, outputAt: number, urgent = false): boolean {
    const clockWasSetBack = now < this.askedAt;
    const hasWaited = urgent || now - this.askedAt >= this.waitMs;
    return clockWasSetBack || (outputAt > this.askedAt && hasWaited);
  }

  /** Notes a question, and doubles the wait before the next. A long pause ends the doubling. */
  asked(at: number, longestWaitMs: number): void {
    const wasQuiet = at - this.askedAt > 2 * longestWaitMs;
    this.waitMs = wasQuiet
      ? FIRST_WAIT_MS
      : Math.min(Math.max(2 * this.waitMs, FIRST_WAIT_MS), longestWaitMs);
    this.askedAt = at;
  }

  /** There was news, so more may follow. */
  reset(): void {
    this.waitMs = 0;
  }
}
