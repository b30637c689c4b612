import type { End, Evidence, Reading, Request } from "./evidence.ts";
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
  /** It was concluded from a missing signal, so it does not show before this time. */
  settlesAt?: number;
  /** The same evidence gives another verdict from this time on. */
  expiresAt?: number;
}

export const SETTLE_MS = 500;
/** How long an event outranks an older status that has not followed it. */
const STATUS_LAG_MS = 3000;
const INFERENCE_MS = 120_000;

/** The state of one open conversation. */
export function judge(evidence: Evidence, now: number): Verdict {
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
  if (reading.is === "busy") return null;
  if (reading.is === "waiting")
    return end && end.at > reading.at && end.outcome !== "done" ? end.at : null;
  const at = Math.max(
    work && !end ? work.at : 0,
    ...requests.map((request) => (request.outlivesTurn ? 0 : request.at)),
  );
  return at > reading.at ? at : null;
}

function fromEvents(evidence: Evidence, now: number): Verdict {
  const { work, end, requests, lookedAt, silentAt, reportedAt } = evidence;
  const open = requests.filter((request) => request.paired || request.at > lookedAt);
  const trustedAt =
    end?.certainty === "inferred"
      ? Math.max(end.at + SETTLE_MS, reportedAt === null ? 0 : reportedAt + INFERENCE_MS)
      : 0;
  const doubt = now < trustedAt ? { expiresAt: trustedAt } : null;
  // An end that is believed, and was only inferred, has not cleared the requests before it.
  const standing =
    end?.certainty === "inferred" && !doubt ? open.filter((request) => request.at > end.at) : open;
  if (standing[0]) return { ...blocked(standing[0], standing), ...doubt };
  if (end && !doubt) return afterTurn(evidence, end);
  if (silentAt)
    return {
      state: "done",
      at: silentAt,
      inferred: true,
      rule: "no signal and no terminal output for a minute",
    };
  if (requests.length > 0) {
    return {
      state: "working",
      at: lookedAt,
      inferred: true,
      rule: "you looked at a block that no source can confirm",
      ...doubt,
    };
  }
  if (work || end)
    return {
      state: "working",
      at: evidence.promptedAt ?? evidence.heardAt,
      rule: "a turn is open",
      ...doubt,
    };
  return { state: "ready", at: evidence.openedAt || evidence.heardAt, rule: "no turn has begun" };
}

function fromReading(evidence: Evidence, reading: Reading): Verdict {
  const { work, end, requests } = evidence;
  const { at } = reading;
  switch (reading.is) {
    case "waiting": {
      if (reading.onlyInTurn && (end || !work)) return atRest(evidence, at, "done");
      const reason = requests.find((request) => !request.echo)?.reason ?? reading.reason;
      const verdict: Verdict = {
        state: "blocked",
        at,
        reason,
        tracked: true,
        confirmed: true,
        rule: "its status says waiting",
      };
      return reading.onlyInTurn ? { ...verdict, settlesAt: at + SETTLE_MS } : verdict;
    }
    case "busy":
      return whileBusy(evidence, reading);
    case "background":
      return { state: "background", at, rule: "its status says that only a command runs" };
    case "idle":
      return atRest(evidence, at, reading.untold);
  }
}

function whileBusy(evidence: Evidence, reading: Reading): Verdict {
  const { work, end, tasks } = evidence;
  const open = evidence.requests.filter(
    (request) => !request.outlivesTurn && (request.paired || request.at > evidence.lookedAt),
  );
  if (open[0]) return blocked(open[0], open);
  const working: Verdict = { state: "working", at: reading.at, rule: "its status says busy" };
  const over = end && !end.certainty && (end.at > reading.at || reading.lags);
  if (over && end.outcome !== "done") return afterTurn(evidence, end);
  if (
    end?.outcome === "done" &&
    end.certainty !== "inferred" &&
    tasks.some((task) => task.kind === "subagent")
  ) {
    return afterTurn(evidence, end);
  }
  if (over) {
    const rule = "the turn has ended and its status is still busy";
    return {
      state: "background",
      at: end.at,
      rule,
      settlesAt: Math.max(end.at, evidence.tasksAt) + SETTLE_MS,
    };
  }
  // A slash command is busy for a moment, and no turn.
  return work && (!end || end.at > reading.at)
    ? working
    : { ...working, settlesAt: reading.at + SETTLE_MS };
}

function atRest(evidence: Evidence, at: number, untold: "done" | "interrupted"): Verdict {
  const { work, end } = evidence;
  const open = evidence.requests.filter(
    (request) => request.outlivesTurn && (request.paired || request.at > evidence.lookedAt),
  );
  if (open[0]) return blocked(open[0], open);
  if (end) return { ...afterTurn(evidence, end), inferred: false };
  if (!work)
    return {
      state: "ready",
      at: evidence.openedAt || at,
      rule: "its status says idle, and no turn has begun",
    };
  return {
    state: untold,
    at,
    inferred: true,
    settlesAt: at + SETTLE_MS,
    rule: "its status says idle, and no end was reported",
  };
}

function afterTurn({ tasks, tasksAt }: Evidence, end: End): Verdict {
  const { at, outcome } = end;
  const inferred = end.certainty === "inferred";
  if (outcome === "done" && tasks[0])
    return { state: "background", at, rule: `the turn has ended and a ${tasks[0].kind} runs on` };
  const rule = `the ${end.source} ${inferred ? "suggests" : "says"} that the turn ended: ${outcome}`;
  const verdict: Verdict = { state: outcome, at, reason: end.cause, inferred, rule };
  // The end of a task usually wakes the agent a moment later.
  return outcome === "done" && tasksAt > at
    ? { ...verdict, at: tasksAt, settlesAt: tasksAt + SETTLE_MS }
    : verdict;
}

function blocked(first: Request, all: readonly Request[]): Verdict {
  return {
    state: "blocked",
    at: first.at,
    reason: (all.find((request) => !request.echo) ?? first).reason,
    tracked: all.some((request) => request.paired),
    confirmed: all.some((request) => request.source !== first.source),
    rule: `the ${first.source} told of a request, and nothing of its answer`,
  };
}
