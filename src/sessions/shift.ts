// When the clock is set back, every time moves with it. Old evidence would otherwise outrank all
// that follows.
import type { Evidence } from "./evidence.ts";
import type { Row } from "./row.ts";

/** The names of an object's numeric fields. */
type NumberField<T> = { [K in keyof T]-?: NonNullable<T[K]> extends number ? K : never }[keyof T];

export function shiftRow(row: Row, byMs: number): void {
  Object.assign(row, shifted(row, ["foundAt", "leftAt", "suspendedAt"], byMs));
  row.death &&= shifted(row.death, ["at"], byMs);
  if (row.screen) row.screen = shifted(row.screen, ["at"], byMs);
  if (row.far) row.far = shifted(row.far, ["since"], byMs);
  row.shown = shifted(row.shown, ["since"], byMs);
  row.marks = shifted(row.marks, ["seenAt", "putOffAt", "snoozedUntil", "snoozeEndedAt"], byMs);
  for (const conversation of row.conversations)
    conversation.evidence = shiftedEvidence(conversation.evidence, byMs);
}

/** A copy with the named times moved. A time that is absent, null or 0 means never, and stays. */
export function shifted<T extends object>(value: T, times: NumberField<T>[], byMs: number): T {
  const moved = times.flatMap((name) => {
    const time = value[name];
    return typeof time === "number" && time > 0 ? [[name, movedTime(time, byMs)]] : [];
  });
  return { ...value, ...Object.fromEntries(moved) };
}

const EVIDENCE_TIMES: NumberField<Evidence>[] = [
  "openedAt",
  "promptedAt",
  "answeredAt",
  "tasksAt",
  "reportedAt",
  "heardAt",
  "lookedAt",
  "silentAt",
];

function shiftedEvidence(evidence: Evidence, byMs: number): Evidence {
  const restamped = <T extends { at: number }>(item: T): T => ({
    ...item,
    at: movedTime(item.at, byMs),
  });
  const { closed, work, end, earlierEnd, reply, reading, requests } = evidence;
  return {
    ...shifted(evidence, EVIDENCE_TIMES, byMs),
    closed: closed && restamped(closed),
    work: work && restamped(work),
    end: end && restamped(end),
    earlierEnd: earlierEnd && restamped(earlierEnd),
    reply: reply && restamped(reply),
    reading: reading && restamped(reading),
    requests: requests.map(restamped),
  };
}

/** A time that stands for "long ago" is small, and must not turn into "never" or less. */
function movedTime(time: number, byMs: number): number {
  return Math.max(1, time + byMs);
}
