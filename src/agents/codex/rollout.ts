import { join } from "node:path";
import * as z from "zod/mini";
import type { Fact } from "../../sessions/signal.ts";
import { listFolder } from "../../system/files.ts";
import { type Calls, reasonOfTool, subagentEnded } from "../dialect.ts";
import { contextFill, edited, replied } from "../facts.ts";
import { code, maybe, number, path, text, time, word } from "../fields.ts";
import { remember } from "../hooked.ts";
import type { Transcript } from "../tracker.ts";

export interface Memory extends Calls {
  /** The server's feed tells this thread's status, and so is the only one to say that it is blocked. */
  fed: boolean;
  /** A model answers the requests for permission, and no person is asked. */
  autoReview: boolean;
  planned: boolean;
  cwd?: string | undefined;
  /** Ids of the turns and commands that the rollout has seen end. */
  finished: string[];
}

export const freshMemory = (): Memory => ({
  calls: [],
  fed: false,
  autoReview: false,
  planned: false,
  finished: [],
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
    if (ends) remember(memory.finished, payload.turn_id, 64);
    if (payload.type === "item_completed")
      return { at: line.timestamp, facts: fromItem(payload, memory, actor) };
    // Refusing a subagent's command fires no hook (0.177.3).
    if (actor) return { at: line.timestamp, facts: ends ? subagentEnded(actor) : [] };
    if (line.type === "turn_context")
      Object.assign(memory, {
        autoReview: payload.approvals_reviewer === "auto_review",
        cwd: payload.cwd,
      });
    return { at: line.timestamp, facts: factsOf(payload, memory) };
  },
};

export function commandEnded(id: string): Fact {
  return { kind: "task", task: { id, kind: "command" }, running: false };
}

/** Rollouts lie in the folder of their first day, which a thread's id tells. */
export function findRollout(profile: string, thread: string): string | undefined {
  const createdAt = Number.parseInt(thread.replace("-", "").slice(0, 12), 16);
  const days = Number.isNaN(createdAt)
    ? []
    : [0, -1, 1].map((offset) =>
        new Date(createdAt + offset * 86_400_000).toISOString().slice(0, 10),
      );
  const folders = days.map((day) => join(profile, "sessions", ...day.split("-")));
  return folders.flatMap((folder) =>
    listFolder(folder).flatMap((name) =>
      name.endsWith(`-${thread}.jsonl`) ? join(folder, name) : [],
    ),
  )[0];
}

function factsOf(payload: Payload, memory: Memory): Fact[] {
  const { call_id: id = "", error, info } = payload;
  switch (payload.type) {
    case "task_started":
      memory.planned = false;
      return [{ kind: "prompted" }];
    case "task_complete": {
      if (error) return [{ kind: "ended", outcome: "errored", cause: error.codex_error_info }];
      // "Implement this plan?" is a menu of the terminal's own, and nothing else tells of it.
      const menu: Fact[] = memory.planned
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
      return reason && !memory.fed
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
      memory.planned ||= !actor;
      return [];
    case "HookPrompt":
      return actor ? [] : [{ kind: "worked" }];
    case "SubAgentActivity": {
      const thread = item.agent_thread_id;
      if (!thread || memory.fed) return [];
      return item.kind === "started"
        ? [{ kind: "task", task: { id: thread, kind: "subagent" }, running: true }]
        : subagentEnded(thread);
    }
    case "CommandExecution":
    case "McpToolCall":
    case "FileChange": {
      remember(memory.finished, item.id, 64);
      const files =
        item.status === "declined" || item.status === "failed"
          ? []
          : Object.keys(item.changes ?? {});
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
