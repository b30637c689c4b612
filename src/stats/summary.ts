import { isRequest, isWait, type Transition } from "../sessions/transition.ts";
import { Coverage, Median } from "./measures.ts";
import { eachSpan, type Span } from "./spans.ts";

export interface Tally {
  name: string;
  waits: number;
  waitedMs: number;
}

/** The body of `GET /v1/stats`. A wait is one block, or one reply that asks, until its end. */
export interface Stats {
  from: string;
  to: string;
  waits: number;
  /** Summed over sessions: two agents that wait through one minute make two. */
  waitedMs: number;
  /** Time by the clock in which at least one agent waited. */
  anyWaitedMs: number;
  workedMs: number;
  /** Summed over sessions: the time that finished work lay unseen. */
  unreadMs: number;
  medianWaitMs: number | null;
  longestWaitMs: number | null;
  /** These four put the longest wait first. */
  byProject: Tally[];
  /** Only the sessions that the user has named, under their latest names. */
  byName: Tally[];
  byAgent: Tally[];
  byRequest: Tally[];
  /** The captions of permission requests, the most frequent first. */
  commands: Tally[];
}

const MAX_COMMANDS = 20;

interface Wait extends Pick<Transition, "project" | "name" | "agent" | "reason" | "caption"> {
  ms: number;
}

/** `transitions` come in the order of their times. */
export async function summarize(
  transitions: Iterable<Transition>,
  from: number,
  now: number,
): Promise<Stats> {
  const sums = new Sums();
  await eachSpan(transitions, { from, to: now }, (span) => sums.add(span));
  return { from: new Date(from).toISOString(), to: new Date(now).toISOString(), ...sums.end() };
}

class Sums {
  private readonly totals = { waits: 0, waitedMs: 0, workedMs: 0, unreadMs: 0 };
  private readonly openWaits = new Map<string, Wait>();
  private readonly anyWaited = new Coverage();
  private readonly median = new Median();
  private longestWaitMs: number | null = null;
  private readonly byProject = new Map<string, Tally>();
  private readonly byName = new Map<string, Tally>();
  private readonly byAgent = new Map<string, Tally>();
  private readonly byRequest = new Map<string, Tally>();
  private readonly commands = new Map<string, Tally>();

  add(span: Span): void {
    const { session, state, unread } = span.of;
    const ms = span.to - span.from;
    if (state === "working") this.totals.workedMs += ms;
    if (unread && !isWait(span.of)) this.totals.unreadMs += ms;
    if (isWait(span.of) && ms > 0) this.addWait(span);
    // A request stays one wait across a gap in the history, and across a snooze.
    else if (!isRequest(span.of) && state !== "unknown") this.endWait(session);
  }

  end(): Omit<Stats, "from" | "to"> {
    for (const session of this.openWaits.keys()) this.endWait(session);
    return {
      ...this.totals,
      anyWaitedMs: this.anyWaited.length,
      medianWaitMs: this.median.value,
      longestWaitMs: this.longestWaitMs,
      byProject: longestFirst(this.byProject),
      byName: longestFirst(this.byName),
      byAgent: longestFirst(this.byAgent),
      byRequest: longestFirst(this.byRequest),
      commands: longestFirst(this.commands)
        .sort((a, b) => b.waits - a.waits)
        .slice(0, MAX_COMMANDS),
    };
  }

  private addWait({ of, from, to }: Span): void {
    const { session, project, name, agent, reason, caption } = of;
    const open = this.openWaits.get(session);
    // A request's reason or caption can come late, and it is still the same request.
    const differs = (a: string | null, b: string | null): boolean => !!a && !!b && a !== b;
    if (open && (differs(open.reason, reason) || differs(open.caption, caption)))
      this.endWait(session);
    const wait = this.openWaits.get(session) ?? { project, name, agent, reason, caption, ms: 0 };
    wait.reason ??= reason;
    wait.caption ??= caption;
    wait.ms += to - from;
    this.openWaits.set(session, wait);
    this.anyWaited.add(from, to);
  }

  private endWait(session: string): void {
    const wait = this.openWaits.get(session);
    if (!wait) return;
    this.openWaits.delete(session);
    const { project, name, agent, reason, caption, ms } = wait;
    this.totals.waits++;
    this.totals.waitedMs += ms;
    this.median.add(ms);
    this.longestWaitMs = Math.max(this.longestWaitMs ?? 0, ms);
    count(this.byProject, project, ms);
    if (name && name !== project) count(this.byName, name, ms);
    count(this.byAgent, agent, ms);
    count(this.byRequest, reason ?? "other", ms);
    if (reason === "permission" && caption) count(this.commands, caption, ms);
  }
}

function count(tallies: Map<string, Tally>, name: string, ms: number): void {
  const tally = tallies.getOrInsertComputed(name, () => ({ name, waits: 0, waitedMs: 0 }));
  tally.waits++;
  tally.waitedMs += ms;
}

function longestFirst(tallies: Map<string, Tally>): Tally[] {
  return [...tallies.values()].sort((a, b) => b.waitedMs - a.waitedMs);
}
