import { isWait, type Transition } from "../sessions/transition.ts";
import { eachSpan, type Span } from "./spans.ts";

export interface Lane
  extends Pick<Transition, "session" | "number" | "agent" | "project" | "name"> {
  waitedMs: number;
  /** A gap between two is time in which Beckon could not see. */
  spans: (Pick<Span, "from" | "to"> & Pick<Transition, "state" | "reason" | "caption">)[];
}

/** The body of `GET /v1/timeline`. Times are epoch milliseconds. */
export interface Timeline {
  from: number;
  to: number;
  /** One for each session, in the order of their starts. */
  lanes: Lane[];
  /** Sessions past MAX_LANES. Those that waited least are left out. */
  omitted: number;
}

export const MAX_LANES = 60;
/** A lane with more spans than this loses its earliest ones. */
const MAX_SPANS = 2000;

/** `transitions` are read twice: to choose the lanes, and to fill only those. */
export async function timeline(
  transitions: Iterable<Transition>,
  from: number,
  now: number,
): Promise<Timeline> {
  const period = { from, to: now };
  const sessions = new Map<string, { session: string; startedAt: number; waitedMs: number }>();
  await eachSpan(transitions, period, (span) => {
    if (!isShown(span)) return;
    const { session } = span.of;
    const sums = sessions.getOrInsert(session, { session, startedAt: span.from, waitedMs: 0 });
    if (isWait(span.of)) sums.waitedMs += span.to - span.from;
  });
  const byStart = [...sessions.values()].sort((a, b) => a.startedAt - b.startedAt);
  const ranked = byStart.toReversed().sort((a, b) => b.waitedMs - a.waitedMs);
  const kept = new Set(ranked.slice(0, MAX_LANES).map(({ session }) => session));

  const lanes = new Map<string, Lane>();
  await eachSpan(transitions, period, (span) => {
    const { session } = span.of;
    if (kept.has(session) && isShown(span)) lanes.set(session, extended(lanes.get(session), span));
  });
  const inOrder = byStart.flatMap(({ session }) => lanes.get(session) ?? []);
  return { ...period, lanes: inOrder, omitted: sessions.size - kept.size };
}

function isShown({ of, from, to }: Span): boolean {
  return to > from && of.state !== "unknown";
}

function extended(lane: Lane | undefined, { of, from, to }: Span): Lane {
  const { session, number, agent, project, name, reason, caption } = of;
  // A reply that asks is drawn as any other wait.
  const state = isWait(of) ? "blocked" : of.state;
  const spans = lane?.spans ?? [];
  const last = spans.at(-1);
  // Being seen is a transition, and no new state.
  const goesOn = last?.to === from && last.state === state && state !== "blocked";
  if (goesOn) last.to = to;
  else spans.push({ from, to, state, reason, caption });
  if (spans.length > MAX_SPANS) spans.shift();
  const waitedMs = (lane?.waitedMs ?? 0) + (isWait(of) ? to - from : 0);
  return { session, number, agent, project, name, waitedMs, spans };
}
