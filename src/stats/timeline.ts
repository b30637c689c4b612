import type { Transition } from "../sessions/transition.ts";
import { lengthOf, type Span, spansBySession } from "./spans.ts";

export interface Lane extends Pick<Span, "session" | "number" | "agent" | "project"> {
  waitedMs: number;
  /** A gap between two is time in which Beckon could not see. */
  spans: Pick<Span, "from" | "to" | "state" | "reason" | "caption">[];
}

/** The body of `GET /v1/timeline`. Times are epoch milliseconds. */
export interface Timeline {
  from: number;
  to: number;
  /** One for each session, in the order of their starts. */
  lanes: Lane[];
  /** Sessions past MOST_LANES. Those that waited least are left out. */
  omitted: number;
}

export const MOST_LANES = 60;

export function timeline(transitions: readonly Transition[], from: number, now: number): Timeline {
  const all = spansBySession(transitions, from, now).flatMap(laneOf);
  const ranked = all.toReversed().sort((a, b) => b.waitedMs - a.waitedMs);
  const kept = new Set(ranked.slice(0, MOST_LANES));
  return {
    from,
    to: now,
    lanes: all.filter((lane) => kept.has(lane)),
    omitted: all.length - kept.size,
  };
}

function laneOf(spans: readonly Span[]): Lane | [] {
  const known = spans.filter((span) => span.state !== "unknown");
  const last = known.at(-1);
  if (!last) return [];
  return {
    session: last.session,
    number: last.number,
    agent: last.agent,
    project: last.project,
    waitedMs: lengthOf(known.filter((span) => span.state === "blocked")),
    spans: known.map(({ from, to, state, reason, caption }) => ({
      from,
      to,
      state,
      reason,
      caption,
    })),
  };
}
