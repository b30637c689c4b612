import { join } from "node:path";
import type { Fact, Limit } from "../../sessions/signal.ts";
import { listFolder } from "../../system/files.ts";
import { subagentEnded } from "../dialect.ts";
import { contextFill, replied } from "../facts.ts";
import type { Transcript } from "../followed-conversation.ts";
import { remember } from "../read-hook.ts";
import { type CodexState, MAX_ENDED } from "./memory.ts";
import { type Payload, readLine } from "./rollout-line.ts";
import { callReturned, callStarted, commandEnded, itemEnded } from "./tools.ts";

const DAY_MS = 86_400_000;

export const rollout: Transcript<CodexState> = {
  read(value, memory, actor) {
    const line = readLine(value);
    if (!line) return null;
    const { payload, timestamp: at } = line;
    const ends = payload.type === "task_complete" || payload.type === "turn_aborted";
    if (ends) remember(memory.ended, payload.turn_id, MAX_ENDED);
    if (payload.type === "item_completed") return { at, facts: fromItem(payload, memory, actor) };
    // Refusing a subagent's command fires no hook (0.177.3).
    if (actor) return { at, facts: ends ? subagentEnded(actor) : [] };
    if (line.type === "turn_context") {
      memory.autoReview = payload.approvals_reviewer === "auto_review";
      memory.cwd = payload.cwd;
    }
    const facts = factsOf(payload, memory, at);
    if (ends && at && at >= (memory.lastEnd?.at ?? 0))
      memory.lastEnd = { at, facts: facts.filter(({ kind }) => kind !== "text") };
    return { at, facts };
  },
};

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

function factsOf(payload: Payload, memory: CodexState, at: number | undefined): Fact[] {
  switch (payload.type) {
    case "task_started":
      memory.madePlan = memory.awaitsAnswer = false;
      memory.unconfirmedRequest = undefined;
      memory.tools.clear();
      return [{ kind: "prompted" }];
    case "user_message":
      memory.isOldFormat = memory.awaitsAnswer = true;
      return [];
    case "message":
      if (payload.role === "assistant") memory.awaitsAnswer = false;
      return [];
    case "task_complete":
      return turnCompleted(payload, memory, at);
    case "turn_aborted":
      return [
        { kind: "ended", outcome: "interrupted" },
        ...memory.calls.splice(0).map((call) => commandEnded(call.id)),
      ];
    case "function_call":
    case "custom_tool_call":
      return callStarted(payload, memory);
    case "function_call_output":
    case "custom_tool_call_output":
      memory.awaitsAnswer = true;
      return callReturned(payload, memory);
    case "token_count": {
      const { last_token_usage: usage, model_context_window: window } = payload.info ?? {};
      return [...contextFill(usage?.total_tokens, window), ...limitsOf(payload)];
    }
    default:
      return [];
  }
}

function turnCompleted(payload: Payload, memory: CodexState, at: number | undefined): Fact[] {
  const { error } = payload;
  if (error?.codex_error_info === "usage_limit_exceeded") {
    const resetsAt = at && resetTimeIn(error.message ?? "", at);
    return [{ kind: "ended", outcome: "errored", cause: "rate_limit", resetsAt }];
  }
  if (error) return [{ kind: "ended", outcome: "errored", cause: error.codex_error_info }];
  // The old format states no error. A failed turn just ends with the model's answer still owed.
  if (memory.isOldFormat && memory.awaitsAnswer) return [{ kind: "ended", outcome: "errored" }];
  // "Implement this plan?" is a menu of the terminal's own, and nothing else tells of it.
  const menu: Fact[] = memory.madePlan
    ? [{ kind: "asked", id: "plan", reason: "plan", outlivesTurn: true }]
    : [];
  return [{ kind: "ended", outcome: "done" }, ...menu, ...replied(payload.last_agent_message)];
}

/** From "Try again at 3:49 PM", or "at Dec 26th, 2026 3:49 PM" for another day, in local time. */
function resetTimeIn(message: string, at: number): number | undefined {
  const pattern = /try again at (?:(\w{3} \d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)/i;
  const [, day, year, time] = pattern.exec(message) ?? [];
  const date = day ? `${day}, ${year}` : new Date(at).toDateString();
  return (time && Date.parse(`${date} ${time}`)) || undefined;
}

/** Either limit can be missing, or be the weekly one. */
function limitsOf({ rate_limits: stated }: Payload): Fact[] {
  const limits = [stated?.primary, stated?.secondary].flatMap((limit): Limit[] => {
    if (!limit || limit.used_percent < 0) return [];
    const { used_percent: usedPercent, window_minutes, resets_at: seconds } = limit;
    const resetsAt = seconds ? seconds * 1000 : null;
    return [{ usedPercent, windowMinutes: window_minutes ?? null, resetsAt }];
  });
  return limits.length > 0 ? [{ kind: "details", details: { limits } }] : [];
}

function fromItem({ item }: Payload, memory: CodexState, actor: string | undefined): Fact[] {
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
    case "FileChange":
      return itemEnded(item, memory, actor);
    default:
      return [];
  }
}
