import { join } from "node:path";
import * as z from "zod/mini";
import type { Fact } from "../../sessions/signal.ts";
import { listFolder } from "../../system/files.ts";
import { type Calls, reasonOfTool, subagentEnded } from "../dialect.ts";
import { contextFill, edited, replied } from "../facts.ts";
import { code, maybe, number, path, text, time, word } from "../fields.ts";
import type { Transcript } from "../followed-conversation.ts";
import { remember } from "../read-hook.ts";

export interface Memory extends Calls {
  /** The server's feed tells this thread's status, and then nothing else may call it blocked. */
  inFeed: boolean;
  /** A model answers the requests for permission, and no person is asked. */
  autoReview: boolean;
  madePlan: boolean;
  cwd?: string | undefined;
  /** Ids of the turns and commands that the rollout has seen end. */
  ended: string[];
}

const MOST_ENDED = 64;
const DAY_MS = 86_400_000;

export const freshMemory = (): Memory => ({
  calls: [],
  inFeed: false,
  autoReview: false,
  madePlan: false,
  ended: [],
});

const lineSchema = z.object({
  type: z.string(),
  timestamp: time,
  payload: z.object({
    type: word,
    turn_id: word,
    cwd: path,
    approvals_reviewer: word,
    name: word,
    call_id: word,
    last_agent_message: text,
    error: maybe(z.object({ codex_error_info: code })),
    info: maybe(
      z.object({
        last_token_usage: maybe(z.object({ total_tokens: number })),
        model_context_window: number,
      }),
    ),
    item: maybe(
      z.object({
        type: word,
        id: word,
        kind: word,
        status: word,
        agent_thread_id: word,
        changes: maybe(z.record(z.string(), z.unknown())),
      }),
    ),
  }),
});
type Payload = z.output<typeof lineSchema>["payload"];

export const rollout: Transcript<Memory> = {
  read(value, memory, actor) {
    const line = lineSchema.safeParse(value).data;
    if (!line) return null;
    const { payload } = line;
    const ends = payload.type === "task_complete" || payload.type === "turn_aborted";
    if (ends) remember(memory.ended, payload.turn_id, MOST_ENDED);
    if (payload.type === "item_completed")
      return { at: line.timestamp, facts: fromItem(payload, memory, actor) };
    // Refusing a subagent's command fires no hook (0.177.3).
    if (actor) return { at: line.timestamp, facts: ends ? subagentEnded(actor) : [] };
    if (line.type === "turn_context") {
      memory.autoReview = payload.approvals_reviewer === "auto_review";
      memory.cwd = payload.cwd;
    }
    return { at: line.timestamp, facts: factsOf(payload, memory) };
  },
};

export function commandEnded(id: string): Fact {
  return { kind: "task", task: { id, kind: "command" }, running: false };
}

/** A rollout lies in the folder of its first day, in local time. */
export function findRollout(profile: string, thread: string): string | undefined {
  // A thread's id is a UUID of version 7, which begins with the time of its making.
  const createdAt = Number.parseInt(thread.replace("-", "").slice(0, 12), 16);
  if (Number.isNaN(createdAt)) return undefined;
  for (const at of [createdAt, createdAt - DAY_MS, createdAt + DAY_MS]) {
    const day = new Date(at).toISOString().slice(0, 10);
    const folder = join(profile, "sessions", ...day.split("-"));
    const name = listFolder(folder).find((each) => each.endsWith(`-${thread}.jsonl`));
    if (name) return join(folder, name);
  }
  return undefined;
}

function factsOf(payload: Payload, memory: Memory): Fact[] {
  const { call_id: id = "", error, info } = payload;
  switch (payload.type) {
    case "task_started":
      memory.madePlan = false;
      return [{ kind: "prompted" }];
    case "task_complete": {
      if (error) return [{ kind: "ended", outcome: "errored", cause: error.codex_error_info }];
      // "Implement this plan?" is a menu of the terminal's own, and nothing else tells of it.
      const menu: Fact[] = memory.madePlan
        ? [{ kind: "asked", id: "plan", reason: "plan", outlivesTurn: true }]
        : [];
      return [{ kind: "ended", outcome: "done" }, ...menu, ...replied(payload.last_agent_message)];
    }
    case "turn_aborted":
      return [
        { kind: "ended", outcome: "interrupted" },
        ...memory.calls.splice(0).map((call) => commandEnded(call.id)),
      ];
    case "function_call": {
      const reason = reasonOfTool(payload.name);
      return reason && !memory.inFeed
        ? [{ kind: "asked", id, reason, paired: true }]
        : [{ kind: "worked" }];
    }
    case "custom_tool_call":
      return [{ kind: "worked" }];
    case "function_call_output":
      return [{ kind: "tool-ended", id }];
    case "token_count":
      return contextFill(info?.last_token_usage?.total_tokens, info?.model_context_window);
    default:
      return [];
  }
}

function fromItem({ item }: Payload, memory: Memory, actor: string | undefined): Fact[] {
  const id = item?.id ?? "";
  switch (item?.type) {
    case "Plan":
      memory.madePlan ||= !actor;
      return [];
    case "HookPrompt":
      return actor ? [] : [{ kind: "worked" }];
    case "SubAgentActivity": {
      const thread = item.agent_thread_id;
      if (!thread || memory.inFeed) return [];
      return item.kind === "started"
        ? [{ kind: "task", task: { id: thread, kind: "subagent" }, running: true }]
        : subagentEnded(thread);
    }
    case "CommandExecution":
    case "McpToolCall":
    case "FileChange": {
      remember(memory.ended, item.id, MOST_ENDED);
      const changedNothing = item.status === "declined" || item.status === "failed";
      const files = changedNothing ? [] : Object.keys(item.changes ?? {});
      return [
        { kind: "tool-ended", id, actor },
        commandEnded(id),
        ...files.flatMap((file) => edited(file, memory.cwd)),
      ];
    }
    default:
      return [];
  }
}
