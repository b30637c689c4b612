import * as z from "zod/mini";
import type { Fact } from "../../sessions/signal.ts";
import { subagentEnded } from "../dialect.ts";
import { captionOf, causeOfStatus, contextFill, cost, editsOf, queued, replied } from "../facts.ts";
import { retryParked } from "../failures.ts";
import { anything, ending, flag, group, maybe, number, path, text, time, word } from "../fields.ts";

const propertiesSchema = z.object({
  sessionID: word,
  id: word,
  requestID: word,
  permission: word,
  metadata: anything,
  contextLimit: number,
  status: maybe(z.object({ type: word, next: number })),
  error: maybe(z.object({ name: word, data: maybe(z.object({ statusCode: number })) })),
  part: maybe(
    z.object({
      type: word,
      tool: word,
      callID: word,
      asks: flag,
      ending,
      text,
      time: group({ end: number }),
      state: maybe(z.object({ status: word, input: anything })),
    }),
  ),
  info: maybe(
    z.object({
      id: word,
      parentID: word,
      directory: path,
      role: word,
      finish: word,
      summary: flag,
      cost: number,
      tokens: maybe(z.object({ total: number })),
    }),
  ),
});
type Properties = z.output<typeof propertiesSchema>;

export const eventSchema = z.object({
  type: word,
  at: time,
  root: word,
  directory: path,
  properties: maybe(propertiesSchema),
});

const MAX_COSTS = 500;

export interface OpencodeState {
  /** Unknown after a restart of Beckon. */
  busy?: boolean;
  error?: Properties["error"];
  /** The last answer stopped at a refusal, or at Escape before a retry. Neither gives an error. */
  unfinished?: boolean;
  /** The latest answer is a compaction's summary, and no reply. */
  summarizing?: boolean | undefined;
  queued: number;
  contextLimit?: number | undefined;
  /** A parent's totals leave out its children's. */
  costs: Map<string, number>;
}

/** `actor` is the child session that the event is about, if it is one. */
export function factsOf(
  type: string,
  properties: Properties,
  memory: OpencodeState,
  actor: string | undefined,
  cwd: string | undefined,
  at: number,
): Fact[] {
  const { id = type, requestID, info, part } = properties;
  switch (type) {
    case "permission.asked": {
      const caption = captionOf(properties.permission, properties.metadata);
      return [{ kind: "asked", id, reason: "permission", actor, caption, paired: true }];
    }
    case "question.asked":
      return [{ kind: "asked", id, reason: "question", actor, paired: true }];
    case "permission.replied":
    case "question.replied":
    case "question.rejected":
      return [
        requestID
          ? { kind: "answered", id: requestID }
          : { kind: "answered", actor: actor ?? null },
      ];
    case "message.part.updated": {
      if (part?.type === "text") return actor || memory.summarizing ? [] : replyOf(part);
      const { callID, tool, state } = part ?? {};
      if (!callID || !state || state.status === "pending") return [];
      if (state.status === "running") {
        // An interrupted command can still report "running" after the session has gone idle.
        const turnIsOver = memory.busy === false && !actor;
        return turnIsOver
          ? []
          : [{ kind: "tool-started", id: callID, actor, caption: captionOf(tool, state.input) }];
      }
      return [
        { kind: "tool-ended", id: callID, actor },
        ...(state.status === "completed" ? editsOf(tool, state.input, cwd) : []),
      ];
    }
    case "session.updated":
      if (info?.cost !== undefined && memory.costs.size < MAX_COSTS)
        memory.costs.set(actor ?? "", info.cost);
      return memory.costs.size > 0
        ? cost(memory.costs.values().reduce((sum, usd) => sum + usd, 0))
        : [];
    case "session.status":
      if (actor && properties.status?.type === "idle") return subagentEnded(actor);
      return actor
        ? [{ kind: "task", task: { id: actor, kind: "subagent" }, running: true }]
        : factsOfStatus(properties, memory, at);
    default:
      return actor ? [] : factsOfRoot(type, properties, memory);
  }
}

/** The plugin sends only how the text ends. An event that is posted as it came has the text. */
function replyOf({ asks, ending, text, time }: NonNullable<Properties["part"]>): Fact[] {
  if (asks !== undefined) return [{ kind: "replied", asks, ending }];
  return time.end ? replied(text) : [];
}

function factsOfRoot(
  type: string,
  { info, error, contextLimit }: Properties,
  memory: OpencodeState,
): Fact[] {
  switch (type) {
    case "session.created":
      return [{ kind: "opened" }];
    case "session.deleted":
      return [{ kind: "closed", leaving: false }];
    case "session.error":
      memory.error = error ?? { name: undefined, data: undefined };
      return [];
    case "chat.params":
      memory.contextLimit = contextLimit;
      return [];
    case "chat.message":
      return memory.busy ? [queued(++memory.queued)] : [];
    case "message.updated":
      if (info?.role !== "assistant") return [];
      memory.summarizing = info.summary;
      memory.unfinished = info.finish === undefined || info.finish === "tool-calls";
      if (info.finish) return contextFill(info.tokens?.total, memory.contextLimit);
      // A new answer takes up all that was queued.
      memory.queued = 0;
      return [queued(0)];
    default:
      return [];
  }
}

function factsOfStatus({ status }: Properties, memory: OpencodeState, at: number): Fact[] {
  const { busy, error, unfinished } = memory;
  if (!status?.type) return [];
  // An error that work follows, such as a full context, did not end the turn.
  memory.error = undefined;
  memory.busy = status.type !== "idle";
  if (memory.busy) return [{ kind: busy ? "worked" : "prompted" }, ...retryParked(at, status.next)];
  // Idle is sent twice, and the second must not turn an error into done.
  if (busy === false) return [];
  memory.queued = 0;
  if (error && error.name !== "MessageAbortedError") {
    return [
      { kind: "ended", outcome: "errored", cause: causeOfStatus(error.data?.statusCode) },
      queued(0),
    ];
  }
  return [{ kind: "ended", outcome: error || unfinished ? "interrupted" : "done" }, queued(0)];
}
