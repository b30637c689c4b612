import type { Transition } from "../sessions/transition.ts";

// The board's page imports the types of the sums, and is checked without Bun's globals.
declare function setImmediate(work: () => void): void;

/** A stretch of time that one session spent in one state, in epoch milliseconds. */
export interface Span {
  /** The transition that began it. */
  of: Transition;
  from: number;
  to: number;
}

/** A long history is summed in slices of this many transitions, with hooks served between them. */
const SLICE = 200;

/**
 * Hands over each span as it ends, cut to the period, so a span may be empty. Only the open ones
 * are held in memory. Time after an exit is no span.
 */
export async function eachSpan(
  transitions: Iterable<Transition>,
  period: { from: number; to: number },
  take: (span: Span) => void,
): Promise<void> {
  const open = new Map<string, Transition>();
  const close = (of: Transition, at: number): void => {
    const from = Math.max(of.at, period.from);
    take({ of, from, to: Math.max(from, Math.min(at, period.to)) });
  };
  let count = 0;
  for (const transition of transitions) {
    const before = open.get(transition.session);
    if (before) close(before, transition.at);
    if (transition.state === "exited") {
      open.delete(transition.session);
      close(transition, transition.at);
    } else open.set(transition.session, transition);
    if (++count % SLICE === 0) await new Promise<void>((resolve) => setImmediate(resolve));
  }
  for (const last of open.values()) close(last, period.to);
}
