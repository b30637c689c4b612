const TIME_FIELD = /^(at|since)$|[a-z](At|Until)$/;

/**
 * A copy with every time moved, for when the clock is set back: otherwise old evidence would outrank all that follows.
 * Times are the fields named `at`, `since`, `…At` and `…Until`; 0 means never.
 */
export function shifted<T>(value: T, byMs: number): T {
  return JSON.parse(JSON.stringify(value), (key, field) =>
    typeof field === "number" && field > 0 && TIME_FIELD.test(key) ? field + byMs : field,
  );
}
