import {
  type End,
  type Evidence,
  hasSubagent,
  isTurnOpen,
  mainRequest,
  type Reading,
  type Request,
  unanswered,
} from "./evidence.ts";
import type { State } from "./session.ts";

export interface Verdict {
  state: State;
  /** When the deciding evidence arose. */
  at: number;
  /** The rule that decided, as `explain` prints it. */
  rule: string;
  reason?: string | null | undefined;
  inferred?: boolean;
  /** For a block: a source will tell when it is answered. */
  tracked?: boolean;
  /** For a block: a second source agrees. */
  confirmed?: boolean;
  /** The turn has ended well, and at most commands run on. */
  finished?: boolean;
  /** It was concluded from a missing signal, so it does not show before this time. */
  settlesAt?: number;
  /** The same evidence gives another verdict from this time on. */
  expiresAt?: number;
}

export const SETTLE_MS = 500;
/** How long an event outranks an older status that has not followed it. */
const STATUS_LAG_MS = 3000;
/** How long hooks must have been silent before an end that they did not report is believed. */
const INFERENCE_MS = 120_000;

/** The state of one open conversation. A status outranks older events, and events an inference. */
export function judge(evidence: Evidence, now: number): Verdict {
  const verdict = fromSources(evidence, now);
  if (!isFinish(verdict, evidence)) return verdict;
  return { ...verdict, finished: true, reason: evidence.reply?.asks ? "question" : verdict.reason };
}

function isFinish({ state }: Verdict, evidence: Evidence): boolean {
  const { end, reading } = evidence;
  if (state !== "background") return state === "done";
  if (reading?.is === "background") return end?.outcome === "done";
  return !hasSubagent(evidence);
}

function fromSources(evidence: Evidence, now: number): Verdict {
  if (evidence.lost)
    return { state: "unknown", at: evidence.heardAt, rule: "its reporter no longer knows" };
  const { reading } = evidence;
  if (!reading) return fromEvents(evidence, now);
  const newerAt = contradictedAt(evidence, reading);
  if (newerAt === null) return fromReading(evidence, reading);
  if (reading.lags) return fromEvents(evidence, now);
  const expiresAt = newerAt + STATUS_LAG_MS;
  return now < expiresAt
    ? { ...fromEvents(evidence, now), expiresAt }
    : fromReading(evidence, reading);
}

/** The time of an event that is newer than the status and says otherwise. */
function contradictedAt({ work, end, requests }: Evidence, reading: Reading): number | null {
  // `whileBusy` weighs the events itself.
  if (reading.is === "busy") return null;
  if (reading.is === "waiting") {
    // A subagent can still wait after a turn that ended well.
    const wasCutShort = end !== null && end.at > reading.at && end.outcome !== "done";
    return wasCutShort ? end.at : null;
  }
  const activeAt = Math.max(
    work && !end ? work.at : 0,
    ...requests.map((request) => (request.outlivesTurn ? 0 : request.at)),
  );
  return activeAt > reading.at ? activeAt : null;
}

function fromEvents(evidence: Evidence, now: number): Verdict {
  const { end, reportedAt } = evidence;
  if (end?.certainty !== "inferred") return fromTurn(evidence, end, unanswered(evidence));
  const hooksSilentAt = reportedAt === null ? 0 : reportedAt + INFERENCE_MS;
  const believedAt = Math.max(end.at + SETTLE_MS, hooksSilentAt);
  if (now < believedAt)
    return { ...fromTurn(evidence, null, unanswered(evidence)), expiresAt: believedAt };
  // An inferred end leaves the requests before it in the evidence, so they are passed over here.
  const askedSince = unanswered(evidence).filter((request) => request.at > end.at);
  return fromTurn(evidence, end, askedSince);
}

/** The state by events alone, given the end that is believed and the requests that stand. */
function fromTurn(evidence: Evidence, end: End | null, standing: readonly Request[]): Verdict {
  const { requests, lookedAt, silentAt, promptedAt, openedAt, heardAt } = evidence;
  if (standing[0]) return blocked(standing[0], standing);
  if (end) return afterTurn(evidence, end);
  if (silentAt) {
    const rule = "no signal and no terminal output for a minute";
    return { state: "done", at: silentAt, inferred: true, rule };
  }
  if (requests.length > 0) {
    const rule = "a block that no source can confirm was answered in its pane, or dismissed";
    return { state: "working", at: lookedAt, inferred: true, rule };
  }
  const hasBegun = evidence.work !== null || evidence.end !== null;
  if (hasBegun) return { state: "working", at: promptedAt ?? heardAt, rule: "a turn is open" };
  return { state: "ready", at: openedAt || heardAt, rule: "no turn has begun" };
}

function fromReading(evidence: Evidence, reading: Reading): Verdict {
  const { at } = reading;
  switch (reading.is) {
    case "waiting": {
      const isUsersMenu = reading.onlyInTurn && !isTurnOpen(evidence);
      if (isUsersMenu) return whileIdle(evidence, at, "done");
      const verdict: Verdict = {
        state: "blocked",
        at,
        reason: mainRequest(evidence.requests)?.reason ?? reading.reason,
        tracked: true,
        confirmed: true,
        rule: "its status says waiting",
      };
      // The turn's end may be on its way, which would make this a menu.
      return reading.onlyInTurn ? { ...verdict, settlesAt: at + SETTLE_MS } : verdict;
    }
    case "busy":
      return whileBusy(evidence, reading);
    case "background":
      // A command that runs on does not make up for a turn that failed or was stopped.
      if (evidence.end && evidence.end.outcome !== "done") return afterTurn(evidence, evidence.end);
      return { state: "background", at, rule: "its status says that only a command runs" };
    case "idle":
      return whileIdle(evidence, at, reading.untold);
  }
}

function whileBusy(evidence: Evidence, reading: Reading): Verdict {
  const { work, end, tasksAt } = evidence;
  const open = unanswered(evidence).filter((request) => !request.outlivesTurn);
  if (open[0]) return blocked(open[0], open);
  const hasEnded = end && !end.certainty && (end.at > reading.at || reading.lags);
  if (hasEnded && end.outcome !== "done") return afterTurn(evidence, end);
  const onlySubagentsWork = end && end.certainty !== "inferred" && hasSubagent(evidence);
  if (onlySubagentsWork) return afterTurn(evidence, end);
  if (hasEnded) {
    const rule = "the turn has ended and its status is still busy";
    const settlesAt = Math.max(end.at, tasksAt) + SETTLE_MS;
    return { state: "background", at: end.at, rule, settlesAt };
  }
  const working: Verdict = { state: "working", at: reading.at, rule: "its status says busy" };
  // A slash command is busy for a moment, and is no turn.
  const isTurn = work && (!end || end.at > reading.at);
  return isTurn ? working : { ...working, settlesAt: reading.at + SETTLE_MS };
}

function whileIdle(evidence: Evidence, at: number, untold: "done" | "interrupted"): Verdict {
  const { work, end, openedAt } = evidence;
  const open = unanswered(evidence).filter((request) => request.outlivesTurn);
  if (open[0]) return blocked(open[0], open);
  if (end) return { ...afterTurn(evidence, end), inferred: false };
  if (!work) {
    const rule = "its status says idle, and no turn has begun";
    return { state: "ready", at: openedAt || at, rule };
  }
  const rule = "its status says idle, and no end was reported";
  return { state: untold, at, inferred: true, settlesAt: at + SETTLE_MS, rule };
}

function afterTurn({ tasks, tasksAt }: Evidence, end: End): Verdict {
  const { at, outcome, source } = end;
  const inferred = end.certainty === "inferred";
  if (outcome === "done" && tasks[0])
    return { state: "background", at, rule: `the turn has ended and a ${tasks[0].kind} runs on` };
  const rule = `the ${source} ${inferred ? "suggests" : "says"} that the turn ended: ${outcome}`;
  const verdict: Verdict = { state: outcome, at, reason: end.cause, inferred, rule };
  // The end of a task usually wakes the agent a moment later.
  const taskEndedLast = outcome === "done" && tasksAt > at;
  return taskEndedLast ? { ...verdict, at: tasksAt, settlesAt: tasksAt + SETTLE_MS } : verdict;
}

function blocked(first: Request, all: readonly Request[]): Verdict {
  return {
    state: "blocked",
    at: first.at,
    reason: (mainRequest(all) ?? first).reason,
    tracked: all.some((request) => request.paired),
    confirmed: all.some((request) => request.source !== first.source),
    rule: `the ${first.source} told of a request, and nothing of its answer`,
  };
}
