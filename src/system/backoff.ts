/** The pause after so many earlier failures in a row. */
export type Pauses = (failures: number, cause: string) => number;

export function doubling(firstMs: number, longestMs: number): Pauses {
  return (failures) => Math.min(firstMs * 2 ** failures, longestMs);
}

/** How long to wait before the next try of something that keeps failing. */
export class Backoff {
  /** In a row. */
  failures = 0;
  private startedAt: number | undefined;

  /** A try that has lasted `steadyMs` did not fail at its start, so it begins a new row. */
  constructor(
    private readonly pauses: Pauses,
    private readonly steadyMs: number,
  ) {}

  started(): void {
    this.startedAt = performance.now();
  }

  /** Counts a failure, and returns the pause. */
  failed(cause = ""): number {
    const { startedAt } = this;
    if (startedAt !== undefined && performance.now() - startedAt >= this.steadyMs) this.reset();
    this.startedAt = undefined;
    return this.pauses(this.failures++, cause);
  }

  reset(): void {
    this.failures = 0;
  }
}
