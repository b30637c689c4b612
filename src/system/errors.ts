/** Something that the user can fix. The CLI prints cause and remedy, and exits 1. */
export class Failure extends Error {
  constructor(
    cause: string,
    readonly remedy?: string,
  ) {
    super(cause);
  }
}

/** A wrong call. The CLI exits 2. */
export class UsageError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For the log: an error that nobody expected is of little use without its stack. */
export function stackOf(error: unknown): string {
  return (error instanceof Error && error.stack) || messageOf(error);
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}
