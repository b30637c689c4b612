import parse from "parse-duration";
import * as z from "zod/mini";

const SHAPE =
  /^(\d+(\.\d+)? ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?) ?)+$/i;
const LONGEST_MS = 366 * 86_400_000;
export const DURATION_HINT = "a length of time such as 45s, 20m or 1h30m, up to a year";

/** Milliseconds, or null. A bare number is refused, since its unit would be a guess. */
export function parseDuration(text: string): number | null {
  const ms = text.length < 40 && SHAPE.test(text.trim()) ? parse(text) : null;
  return ms !== null && ms <= LONGEST_MS ? ms : null;
}

export const duration = z.pipe(
  z
    .string({ error: `expected ${DURATION_HINT}` })
    .check(
      z.refine((text) => parseDuration(text) !== null, { error: `expected ${DURATION_HINT}` }),
    ),
  z.transform((text) => parseDuration(text) ?? 0),
);
