import parse from "parse-duration";
import * as z from "zod/mini";

const NUMBER = /(\d+(\.\d+)?|\.\d+)/.source;
const UNIT = /(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)/.source;
/** Numbers with their units. As in 1h30, the last one may leave out the next smaller unit. */
const SHAPE = new RegExp(`^(${NUMBER} ?${UNIT},? ?(and )?)+(\\d{1,2})?$`, "i");
const LONGEST_MS = 366 * 86_400_000;
export const DURATION_HINT = "a length of time such as 45s, 20m or 1h30m, up to a year";

/** Milliseconds, or null. A bare number is refused, since its unit would be a guess. */
export function parseDuration(text: string): number | null {
  // A comma before three digits stays, and is refused: 1,500 is two different numbers in the world.
  const tidy = text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/(?<=\d),(?=\d\d?(?!\d))/g, ".");
  const ms = tidy.length < 40 && SHAPE.test(tidy) ? parse(tidy) : null;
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
