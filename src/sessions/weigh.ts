// Signals come late, twice and out of order, so each fact is weighed by its own time.
import { type End, type Evidence, isTurnOpen, NO_EVIDENCE, type Request } from "./evidence.ts";
import type { Stamp, TurnFact } from "./signal.ts";

type FactOf<Kind extends TurnFact["kind"]> = Extract<TurnFact, { kind: Kind }>;
type Changes = Partial<Evidence>;

/** The most requests, tools and tasks that are kept for one conversation. */
const MAX_OPEN = 32;
/** The tools of one model answer start within this time of each other. */
const SAME_ANSWER_MS = 1000;
/** An echo that was sent just before an answer arrives within this time of it. */
const ECHO_LAG_MS = 5000;

/** The evidence with one more fact in it. */
export function withFact(before: Evidence, fact: TurnFact, stamp: Stamp): Evidence {
  const { at, source } = stamp;
  // Silence is the lack of a signal, so it leaves `heardAt` alone.
  if (fact.kind === "fell-silent") return { ...before, silentAt: at };
  if (fact.kind === "opened") return opened(before, fact, at);
  // Only `opened` revives a closed conversation. Anything else was on its way when it closed.
  if (before.closed) return before;
  // A resumed transcript holds the old turns. A hook or a status always tells of this run.
  const isHistory = at < before.openedAt && fact.kind !== "status" && source !== "hook";
  if (isHistory) return before;
  return {
    ...before,
    reportedAt: source === "hook" ? Math.max(at, before.reportedAt ?? 0) : before.reportedAt,
    heardAt: Math.max(at, before.heardAt),
    silentAt: null,
    lost: false,
    ...changesBy(fact, before, stamp),
  };
}

function changesBy(
  fact: Exclude<TurnFact, { kind: "opened" | "fell-silent" }>,
  evidence: Evidence,
  stamp: Stamp,
): Changes {
  switch (fact.kind) {
    case "closed": {
      const closed = { ...stamp, leaving: fact.leaving };
      return { closed, requests: [], tools: [], tasks: [], reading: null };
    }
    case "prompted":
      return prompted(evidence, stamp);
    case "withdrawn":
      // The prompt never became a turn, so the last turn's end stands again.
      return evidence.end ? {} : { work: evidence.earlierEnd, end: evidence.earlierEnd };
    case "worked":
      return worked(evidence, stamp);
    case "tool-started":
      return toolStarted(evidence, fact, stamp);
    case "tool-ended":
      return toolEnded(evidence, fact, stamp);
    case "ended": {
      const { kind: _, ifOpen, ...end } = fact;
      return ifOpen && !isTurnOpen(evidence) ? {} : ended(evidence, { ...end, ...stamp });
    }
    case "replied":
      return replied(evidence, fact, stamp.at);
    case "asked": {
      const { kind: _, ...ask } = fact;
      return asked(evidence, { ...ask, ...stamp });
    }
    case "answered":
      return answered(evidence, fact, stamp.at);
    case "tasks":
      return tasksListed(evidence, fact, stamp.at);
    case "task":
      return taskChanged(evidence, fact, stamp.at);
    case "status":
      return statusRead(evidence, fact, stamp);
    case "lost":
      return { ...NO_EVIDENCE, heardAt: stamp.at, lost: true };
  }
}

function opened(before: Evidence, { again }: FactOf<"opened">, at: number): Evidence {
  const knowsNothing = before.heardAt === 0 || before.lost;
  // Each source reports the same start, and a late report must not wipe the turn since.
  const isRestart = again && at >= (before.closed?.at ?? before.heardAt);
  return knowsNothing || isRestart ? { ...NO_EVIDENCE, openedAt: at, heardAt: at } : before;
}

function prompted(evidence: Evidence, stamp: Stamp): Changes {
  const { at } = stamp;
  // After a restart a transcript is read again, with the prompts of turns that are long over.
  const isOfEarlierTurn = at < (evidence.earlierEnd?.at ?? 0);
  if (precedesEnd(evidence, at) || isOfEarlierTurn) return {};
  // A prompt typed during a turn joins that turn.
  const promptedAt = isTurnOpen(evidence) ? Math.min(at, evidence.promptedAt ?? at) : at;
  // The user could type, so no dialog of the main agent is open. A paired request within a turn
  // waits for its own answer, since the prompt may have been queued behind it.
  const requests = closing(
    evidence,
    at,
    (open) => !open.actor && (!open.paired || !!open.outlivesTurn),
  );
  const reply = evidence.reply && evidence.reply.at > at ? evidence.reply : null;
  return { ...worked(evidence, stamp), promptedAt, requests, reply };
}

function worked(evidence: Evidence, stamp: Stamp): Changes {
  const { work, end, earlierEnd, promptedAt, reply } = evidence;
  // A late sign of work must not reopen a turn that has ended since.
  const latest = end ?? work;
  if (latest && stamp.at < latest.at) return {};
  // Work that reopens a turn a moment after its reply is another source's account of that reply.
  const isPastReply = end && reply && stamp.at - reply.at > SAME_ANSWER_MS;
  return {
    reply: isPastReply ? null : reply,
    work: stamp,
    end: null,
    earlierEnd: end ?? earlierEnd,
    promptedAt: promptedAt ?? stamp.at,
  };
}

function toolStarted(evidence: Evidence, tool: FactOf<"tool-started">, stamp: Stamp): Changes {
  const { id, actor, caption } = tool;
  // A subagent can work on after its parent's turn, so its tools say nothing about that turn.
  if (!actor && precedesEnd(evidence, stamp.at)) return {};
  // An actor that starts a tool of a later answer is no longer waiting.
  const hasMovedOn = (open: Request): boolean =>
    open.actor === actor && !open.paired && stamp.at - open.at > SAME_ANSWER_MS;
  return {
    ...(actor ? {} : worked(evidence, stamp)),
    // Words that lead up to a tool are not the end of the reply.
    ...(!actor && stamp.at >= (evidence.reply?.at ?? 0) ? { reply: null } : {}),
    tools: put(evidence.tools, { id, caption }),
    requests: closing(evidence, stamp.at, hasMovedOn),
  };
}

function toolEnded(evidence: Evidence, { id, actor }: FactOf<"tool-ended">, stamp: Stamp): Changes {
  // A tool's end can trail an interrupt, so it shows work only where nothing else is known.
  const isFirstSign = !evidence.work && !evidence.end && !actor;
  // An echo names no tool, so the end of any tool of its actor answers it.
  const isAnswered = (open: Request): boolean =>
    open.id === id || (!!open.echo && open.actor === actor);
  return {
    ...(isFirstSign ? worked(evidence, stamp) : {}),
    tools: evidence.tools.filter((tool) => tool.id !== id),
    requests: closing(evidence, stamp.at, isAnswered),
  };
}

function ended(evidence: Evidence, told: End): Changes {
  // Work since then shows that this was an earlier turn's end, or that the turn went on.
  if (told.at < (evidence.work?.at ?? 0)) return {};
  // Only one of a turn's accounts may know when its limit is lifted.
  const resetsAt = told.resetsAt ?? evidence.end?.resetsAt;
  if (evidence.end && !overrules(told, evidence.end)) return { end: { ...evidence.end, resetsAt } };
  const end = { ...told, resetsAt };
  // An inference may be wrong, so it discards nothing.
  if (end.certainty === "inferred") return { end };
  // A subagent's request can outlive its parent's turn, unless the user has stopped everything.
  const subagentsGoOn = end.outcome === "done" || end.outcome === "errored";
  const endsWithTurn = (open: Request): boolean =>
    !open.outlivesTurn && !(open.actor && subagentsGoOn);
  return { end, tools: [], requests: closing(evidence, end.at, endsWithTurn) };
}

/** Of two accounts of a turn's end, the better source wins, and of equals the later one. */
function overrules(end: End, known: End): boolean {
  return weightOf(end) === weightOf(known) ? end.at >= known.at : weightOf(end) > weightOf(known);
}

function weightOf({ source, certainty }: End): number {
  if (certainty === "inferred") return 0;
  return source === "transcript" ? 2 : 1;
}

function replied(
  { reply, promptedAt }: Evidence,
  { asks, ending }: FactOf<"replied">,
  at: number,
): Changes {
  const isOutdated = at < Math.max(reply?.at ?? 0, promptedAt ?? 0);
  return isOutdated ? {} : { reply: { at, asks, ending } };
}

function asked(evidence: Evidence, request: Request): Changes {
  if (isOvertaken(evidence, request) || isKnown(evidence, request)) return {};
  const { at, source, actor, outlivesTurn, echo } = request;
  // An echo may be a subagent's, so it does not reopen a turn that is over.
  const provesWork = !actor && !outlivesTurn && !(echo && evidence.end);
  return {
    ...(provesWork ? worked(evidence, { at, source }) : {}),
    requests: put(evidence.requests, request),
  };
}

/** Whether something newer shows that a request which arrives late is no longer open. */
function isOvertaken(evidence: Evidence, request: Request): boolean {
  const { at, actor, paired, outlivesTurn, echo } = request;
  const { work, reading, answeredAt } = evidence;
  // An echo can trail the answer to the request that it repeats. Where a status would tell of a
  // new request at once, nothing is lost by doubting echoes for a little longer.
  const hasTimelyStatus = reading !== null && !reading.lags;
  if (echo && at < answeredAt + (hasTimelyStatus ? ECHO_LAG_MS : 0)) return true;
  // A dialog between turns has gone once work begins. A paired one is closed by its answer.
  if (outlivesTurn) return !paired && at < (work?.at ?? 0);
  // The main agent's requests end with its turn.
  if (!actor && precedesEnd(evidence, at)) return true;
  // The agent has since said that it waits for nothing. A status that lags may not know yet.
  return reading !== null && reading.is !== "waiting" && !reading.lags && at < reading.at;
}

/** A request keeps the time of its first report. One that the user looked at may be asked anew. */
function isKnown({ requests, lookedAt }: Evidence, { id, echo }: Request): boolean {
  return requests.some((open) => open.at > lookedAt && (echo || open.id === id));
}

function answered(evidence: Evidence, { id, actor }: FactOf<"answered">, at: number): Changes {
  const isNamed = (open: Request): boolean =>
    id ? open.id === id : actor === undefined || (open.actor ?? null) === actor;
  // An echo has an id of its own, so it goes with any answer that is not a subagent's.
  const requests = closing(evidence, at, (open) => isNamed(open) || (!!open.echo && !actor));
  return { requests, answeredAt: Math.max(at, evidence.answeredAt) };
}

function tasksListed(evidence: Evidence, { tasks }: FactOf<"tasks">, at: number): Changes {
  const isOutdated = at < evidence.tasksAt;
  // `tasksAt` dates a finish that waited for tasks, so a turn that had none must not move it.
  const staysEmpty = evidence.tasks.length === 0 && tasks.length === 0;
  return isOutdated || staysEmpty ? {} : { tasks: tasks.slice(0, MAX_OPEN), tasksAt: at };
}

function taskChanged(evidence: Evidence, { task, running }: FactOf<"task">, at: number): Changes {
  // After a restart a transcript is read again, with the starts of tasks that are long over.
  if (evidence.tasks.length === 0 && at < evidence.tasksAt) return {};
  const tasks = running
    ? put(evidence.tasks, task)
    : evidence.tasks.filter(({ id }) => id !== task.id);
  const isRepeat = tasks.length === evidence.tasks.length;
  return isRepeat ? {} : { tasks, tasksAt: Math.max(at, evidence.tasksAt) };
}

function statusRead(evidence: Evidence, { status, lags }: FactOf<"status">, stamp: Stamp): Changes {
  if (!status) return { reading: null };
  const reading = { ...status, ...stamp, lags };
  // A status that lags can still say "busy" after a request has opened.
  const mayBeWaiting = status.is === "waiting" || (lags && status.is === "busy");
  if (mayBeWaiting) return { reading };
  const requests = closing(evidence, stamp.at, (open) => !open.outlivesTurn);
  const endsWait = evidence.reading?.is === "waiting";
  const answeredAt = Math.max(endsWait ? stamp.at : 0, evidence.answeredAt);
  return { reading, requests, answeredAt };
}

/** Whether a fact of this time belongs to a turn whose end is already known. */
function precedesEnd({ end }: Evidence, at: number): boolean {
  return end !== null && at < end.at;
}

/** The requests that stay open. A fact cannot close one that was made after it. */
function closing(evidence: Evidence, at: number, closes: (open: Request) => boolean): Request[] {
  return evidence.requests.filter((open) => open.at > at || !closes(open));
}

function put<T extends { id: string }>(items: readonly T[], item: T): T[] {
  return [...items.filter(({ id }) => id !== item.id), item].slice(-MAX_OPEN);
}
