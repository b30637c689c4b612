import { DURATION_HINT, parseDuration } from "../config/duration.ts";
import { UsageError } from "../system/errors.ts";

export function durationArgument(text: string): number {
  const ms = parseDuration(text);
  if (!ms) throw new UsageError(`Expected ${DURATION_HINT}, and got ${JSON.stringify(text)}.`);
  return ms;
}
