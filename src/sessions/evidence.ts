import type { Ask, Outcome, Stamp, Status, Task, TurnFact } from "./signal.ts";

export interface End extends Stamp {
  outcome: Outcome;
  cause?: string | undefined;
  certainty?: "tentative" | "inferred" | undefined;
}
export type Request = Ask & Stamp;
export type Reading = Status & Stamp & { lags?: boolean | undefined };

/** All that is known of one conversation's state. A turn is open while there is `work` and no `end`. */
export interface Evidence {
  /** Events before this are history. */
  openedAt: number;
  closed: (Stamp & { leaving: boolean }) | null;
  /** When the user last set it to work. */
  promptedAt: number | null;
  work: Stamp | null;
  end: End | null;
  /** How the turn before the open one ended. */
  earlierEnd: End | null;
  requests: readonly Request[];
  answeredAt: number;
  tools: readonly { id: string; caption?: string | undefined }[];
  tasks: readonly Task[];
  tasksAt: number;
  reading: Reading | null;
  /** The time of the last hook, and of the last signal of any source. */
  reportedAt: number | null;
  heardAt: number;
  lookedAt: number;
  silentAt: number | null;
  lost: boolean;
}

export const NO_EVIDENCE: Evidence = {
  openedAt: 0,
  closed: null,
  promptedAt: null,
  work: null,
  end: null,
  earlierEnd: null,
  requests: [],
  answeredAt: 0,
  tools: [],
  tasks: [],
  tasksAt: 0,
  reading: null,
  reportedAt: null,
  heardAt: 0,
  lookedAt: 0,
  silentAt: null,
  lost: false,
};

const MOST_OPEN = 32;
/** Tools of one answer start together; one that starts later than this shows that its actor has moved on. */
const SAME_ANSWER_MS = 1000;

/** Signals come late, twice and out of order, so each is weighed by its own time. */
export function withFact(before: Evidence, fact: TurnFact, stamp: Stamp): Evidence {
  const { at, source } = stamp;
  if (fact.kind === "fell-silent") return { ...before, silentAt: at };
  if (fact.kind === "opened") {
    const restarts =
      before.heardAt === 0 ||
      before.lost ||
      (fact.again && at >= (before.closed?.at ?? before.heardAt));
    return restarts ? { ...NO_EVIDENCE, openedAt: at, heardAt: at } : before;
  }
  if (before.closed || (at < before.openedAt && fact.kind !== "status" && source !== "hook"))
    return before;
  const reportedAt = source === "hook" ? Math.max(at, before.reportedAt ?? 0) : before.reportedAt;
  const heardAt = Math.max(at, before.heardAt);
  return {
    ...before,
    reportedAt,
    heardAt,
    silentAt: null,
    lost: false,
    ...changes(before, fact, stamp),
  };
}

function changes(
  evidence: Evidence,
  fact: Exclude<TurnFact, { kind: "opened" | "fell-silent" }>,
  stamp: Stamp,
): Partial<Evidence> {
  const { at } = stamp;
  const without = (answered: (request: Request) => boolean) =>
    evidence.requests.filter((open) => open.at > at || !answered(open));
  switch (fact.kind) {
    case "closed":
      return {
        closed: { ...stamp, leaving: fact.leaving },
        requests: [],
        tools: [],
        tasks: [],
        reading: null,
      };
    case "prompted": {
      if (evidence.end && at < evidence.end.at) return {};
      // A prompt typed during a turn joins that turn.
      const promptedAt =
        evidence.work && !evidence.end ? Math.min(at, evidence.promptedAt ?? at) : at;
      return {
        ...worked(evidence, stamp),
        promptedAt,
        requests: without((open) => !open.actor && (!open.paired || !!open.outlivesTurn)),
      };
    }
    case "withdrawn":
      return evidence.end ? {} : { work: evidence.earlierEnd, end: evidence.earlierEnd };
    case "worked":
      return worked(evidence, stamp);
    case "tool-started":
      if (!fact.actor && evidence.end && at < evidence.end.at) return {};
      return {
        ...(fact.actor ? {} : worked(evidence, stamp)),
        tools: put(evidence.tools, { id: fact.id, caption: fact.caption }),
        requests: without(
          (open) => open.actor === fact.actor && !open.paired && at - open.at > SAME_ANSWER_MS,
        ),
      };
    case "tool-ended":
      return {
        ...(evidence.work || evidence.end || fact.actor ? {} : worked(evidence, stamp)),
        tools: evidence.tools.filter((tool) => tool.id !== fact.id),
        requests: without(
          (open) => open.id === fact.id || (!!open.echo && open.actor === fact.actor),
        ),
      };
    case "ended":
      if (fact.ifOpen && (!evidence.work || evidence.end)) return {};
      return ended(evidence, {
        ...stamp,
        outcome: fact.outcome,
        cause: fact.cause,
        certainty: fact.certainty,
      });
    case "asked": {
      const { kind: _, ...ask } = fact;
      return asked(evidence, { ...ask, ...stamp });
    }
    case "answered": {
      const named = (open: Request) =>
        fact.id
          ? open.id === fact.id
          : fact.actor === undefined || (open.actor ?? null) === fact.actor;
      return {
        requests: without((open) => named(open) || (!!open.echo && !fact.actor)),
        answeredAt: Math.max(at, evidence.answeredAt),
      };
    }
    case "tasks":
      return at < evidence.tasksAt || evidence.tasks.length + fact.tasks.length === 0
        ? {}
        : { tasks: fact.tasks.slice(0, MOST_OPEN), tasksAt: at };
    case "task": {
      const tasks = fact.running
        ? put(evidence.tasks, fact.task)
        : evidence.tasks.filter((task) => task.id !== fact.task.id);
      return tasks.length === evidence.tasks.length
        ? {}
        : { tasks, tasksAt: Math.max(at, evidence.tasksAt) };
    }
    case "status": {
      const reading = fact.status && { ...fact.status, ...stamp, lags: fact.lags };
      const answers =
        reading && reading.is !== "waiting" && !(reading.lags && reading.is === "busy");
      return answers ? { reading, requests: without((open) => !open.outlivesTurn) } : { reading };
    }
    case "lost":
      return { ...NO_EVIDENCE, heardAt: at, lost: true };
  }
}

function worked({ work, end, earlierEnd, promptedAt }: Evidence, stamp: Stamp): Partial<Evidence> {
  if (stamp.at < (end ?? work ?? stamp).at) return {};
  return {
    work: stamp,
    end: null,
    earlierEnd: end ?? earlierEnd,
    promptedAt: promptedAt ?? stamp.at,
  };
}

function ended(evidence: Evidence, end: End): Partial<Evidence> {
  if (end.at < (evidence.work?.at ?? 0) || (evidence.end && !overrules(end, evidence.end)))
    return {};
  if (end.certainty === "inferred") return { end };
  // A subagent's request can outlive its parent's turn, unless the user has stopped everything.
  const outlives = (request: Request) =>
    request.outlivesTurn ||
    (request.actor && (end.outcome === "done" || end.outcome === "errored"));
  return {
    end,
    tools: [],
    requests: evidence.requests.filter((request) => request.at > end.at || outlives(request)),
  };
}

/** Of two accounts of one turn's end, the transcript's own statement is the better, and an inference the worse. */
function overrules(end: End, known: End): boolean {
  const weight = ({ source, certainty }: End) =>
    certainty === "inferred" ? 0 : source === "transcript" ? 2 : 1;
  return weight(end) === weight(known) ? end.at >= known.at : weight(end) > weight(known);
}

function asked(evidence: Evidence, request: Request): Partial<Evidence> {
  const { requests, end } = evidence;
  const { at, source } = request;
  if (end && at < end.at && !request.actor && !request.outlivesTurn) return {};
  const { reading, work } = evidence;
  if (request.outlivesTurn && at < (work?.at ?? 0) && !request.paired) return {};
  if (
    reading &&
    reading.is !== "waiting" &&
    !reading.lags &&
    at < reading.at &&
    !request.outlivesTurn
  )
    return {};
  if (
    request.echo &&
    (at < evidence.answeredAt || requests.some((open) => open.at > evidence.lookedAt))
  )
    return {};
  const known = requests.find((open) => open.id === request.id);
  if (known && known.at > evidence.lookedAt) return {};
  // An echo may be a subagent's, so it does not reopen a turn that is over.
  const provesWork = !request.actor && !request.outlivesTurn && !(request.echo && end);
  return {
    ...(provesWork ? worked(evidence, { at, source }) : {}),
    requests: put(requests, request),
  };
}

function put<T extends { id: string }>(items: readonly T[], item: T): T[] {
  return [...items.filter(({ id }) => id !== item.id), item].slice(-MOST_OPEN);
}
