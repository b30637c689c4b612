import type { Transition } from "../sessions/transition.ts";
import { lengthOf, type Span, spansBySession } from "./spans.ts";

export interface Tally {
  name: string;
  waits: number;
  waitedMs: number;
}

/** The body of `GET /v1/stats`. A wait is one request, from the block to its end. */
export interface Stats {
  from: string;
  to: string;
  waits: number;
  /** Summed over sessions: two agents that wait through one minute make two. */
  waitedMs: number;
  /** Time by the clock in which at least one agent waited. */
  anyWaitedMs: number;
  workedMs: number;
  medianWaitMs: number | null;
  longestWaitMs: number | null;
  /** These three put the longest wait first. */
  byProject: Tally[];
  byAgent: Tally[];
  byRequest: Tally[];
  /** The captions of permission requests, the most frequent first. */
  commands: Tally[];
}

const MOST_COMMANDS = 20;

interface Wait extends Pick<Span, "project" | "agent" | "reason" | "caption"> {
  ms: number;
}

export function summarize(transitions: readonly Transition[], from: number, now: number): Stats {
  const sessions = spansBySession(transitions, from, now);
  const spans = sessions.flat();
  const waits = sessions.flatMap(waitsOf);
  const lengths = waits.map((wait) => wait.ms).sort((a, b) => a - b);
  const blocked = spans.filter((span) => span.state === "blocked");
  return {
    from: new Date(from).toISOString(),
    to: new Date(now).toISOString(),
    waits: waits.length,
    waitedMs: lengthOf(blocked),
    anyWaitedMs: coveredBy(blocked),
    workedMs: lengthOf(spans.filter((span) => span.state === "working")),
    medianWaitMs: medianOf(lengths),
    longestWaitMs: lengths.at(-1) ?? null,
    byProject: tally(waits, (wait) => wait.project),
    byAgent: tally(waits, (wait) => wait.agent),
    byRequest: tally(waits, (wait) => wait.reason ?? "other"),
    commands: tally(waits, (wait) => (wait.reason === "permission" ? wait.caption : null))
      .sort((a, b) => b.waits - a.waits)
      .slice(0, MOST_COMMANDS),
  };
}

/** A request stays one wait when its caption comes late, and across a gap in the history. */
function waitsOf(spans: readonly Span[]): Wait[] {
  const waits: Wait[] = [];
  let open: Wait | undefined;
  for (const span of spans) {
    if (span.state === "unknown") continue;
    if (span.state !== "blocked") {
      open = undefined;
      continue;
    }
    const { project, agent, reason, caption } = span;
    if (!open || open.reason !== reason || (open.caption && caption && open.caption !== caption)) {
      open = { project, agent, reason, caption, ms: 0 };
      waits.push(open);
    }
    open.caption ??= caption;
    open.ms += span.to - span.from;
  }
  return waits;
}

function tally(waits: readonly Wait[], nameOf: (wait: Wait) => string | null): Tally[] {
  return [...Map.groupBy(waits, nameOf)]
    .flatMap(([name, own]) =>
      name === null
        ? []
        : { name, waits: own.length, waitedMs: own.reduce((sum, { ms }) => sum + ms, 0) },
    )
    .sort((a, b) => b.waitedMs - a.waitedMs);
}

function coveredBy(spans: readonly Span[]): number {
  let covered = 0;
  let reached = -Infinity;
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    covered += Math.max(0, to - Math.max(from, reached));
    reached = Math.max(reached, to);
  }
  return covered;
}

function medianOf(sorted: readonly number[]): number | null {
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : Math.round((low + high) / 2);
}
