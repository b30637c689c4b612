import type { Transition } from "../sessions/transition.ts";

/** A stretch of time that one session spent in one state, in epoch milliseconds. */
export interface Span extends Omit<Transition, "at"> {
  from: number;
  to: number;
}

/** Each session's spans in order, cut to the period. Time after an exit is no span. */
export function spansBySession(
  transitions: readonly Transition[],
  from: number,
  now: number,
): Span[][] {
  return [...Map.groupBy(transitions, (transition) => transition.session).values()]
    .map((own) =>
      own
        .map(({ at, ...rest }, index) => ({
          ...rest,
          from: Math.max(at, from),
          to: Math.min(own[index + 1]?.at ?? now, now),
        }))
        .filter((span) => span.to > span.from && span.state !== "exited"),
    )
    .filter((spans) => spans.length > 0);
}

export function lengthOf(spans: readonly Pick<Span, "from" | "to">[]): number {
  return spans.reduce((sum, span) => sum + span.to - span.from, 0);
}
