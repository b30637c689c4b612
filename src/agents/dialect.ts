// The hook dialect that Claude Code began. Most agents now speak it, some with their own names for
// its events and fields.
import * as z from "zod/mini";
import type { Reason } from "../sessions/session.ts";
import type { Fact, Task } from "../sessions/signal.ts";
import { captionOf, editsOf, replied, requested, requestTextOf } from "./facts.ts";
import { anything, code, flag, maybe, path, text, time, word } from "./fields.ts";

export const payloadSchema = z.object({
  hook_event_name: word,
  session_id: word,
  cwd: path,
  transcript_path: path,
  timestamp: time,
  turn_id: word,
  agent_id: word,
  source: word,
  reason: word,
  trigger: word,
  prompt: text,
  tool_name: word,
  tool_input: anything,
  tool_use_id: word,
  is_interrupt: flag,
  notification_type: word,
  error: code,
  last_assistant_message: text,
  background_tasks: maybe(z.array(z.object({ id: word, type: word, status: word }))),
});
export type Payload = z.output<typeof payloadSchema>;

/** A tool that has started and not ended. */
interface OpenCall {
  id: string;
  actor: string | undefined;
  tool: string | undefined;
  /** A digest of what it works on. */
  target: bigint;
}

/** A request for permission names no call, so it is matched against the open ones. */
export interface Calls {
  calls: OpenCall[];
  /** The requests that matched none, as where no hook reports the start of a call. */
  unmatched?: Omit<OpenCall, "target">[];
}

export const noCalls = (): Calls => ({ calls: [] });

const MAX_OPEN_CALLS = 32;

export type Handler = (payload: Payload, memory: Calls, raw: Record<string, unknown>) => Fact[];
export type Events = Readonly<Record<string, Handler>>;

const ASKING_TOOLS: Record<string, Reason> = {
  AskUserQuestion: "question",
  request_user_input: "question",
  ask_user: "question",
  ask_user_question: "question",
  AskUser: "question",
  ExitPlanMode: "plan",
  exit_plan_mode: "plan",
};
const NOTICES: Record<string, Reason> = {
  permission_prompt: "permission",
  worker_permission_prompt: "permission",
  elicitation_dialog: "form",
  elicitation_url_dialog: "form",
  agent_needs_input: "dialog",
};
/** The prompt that an agent gives itself when background work ends. It continues the same job. */
export const WAKE_UP = /^\s*<(task-notification|system_notification)>/;

export const reasonOfTool = (tool = ""): Reason | undefined =>
  Object.hasOwn(ASKING_TOOLS, tool) ? ASKING_TOOLS[tool] : undefined;

export const EVENTS = {
  // A compaction starts no session, and can come in mid-turn.
  SessionStart: ({ source }) =>
    source === "compact" ? [] : [{ kind: "opened", again: source === "resume" }],
  SessionEnd: ({ reason }) => [
    { kind: "closed", leaving: reason !== "clear" && reason !== "resume" },
  ],
  UserPromptSubmit: ({ prompt = "", agent_id }) =>
    agent_id ? [] : [{ kind: WAKE_UP.test(prompt) ? "worked" : "prompted" }],
  PreToolUse: toolStarted,
  PermissionRequest: permissionRequest(unnamedCall),
  PostToolUse: (payload, memory) => [
    ...toolEnded(payload, memory),
    ...editsOf(payload.tool_name, payload.tool_input, payload.cwd),
  ],
  PostToolUseFailure: (payload, memory) => [
    ...toolEnded(payload, memory),
    ...(payload.is_interrupt ? [{ kind: "ended", outcome: "interrupted" } as const] : []),
  ],
  PostToolBatch: ({ agent_id }) => [{ kind: "answered", actor: agent_id ?? null }],
  Notification({ notification_type: type = "" }) {
    if (type === "idle_prompt")
      return [{ kind: "ended", outcome: "done", certainty: "inferred", ifOpen: true }];
    const reason = Object.hasOwn(NOTICES, type) ? NOTICES[type] : undefined;
    return reason ? [{ kind: "asked", id: "notice", reason, echo: true }] : [];
  },
  Elicitation: ({ agent_id }) => [{ kind: "asked", id: "form", reason: "form", actor: agent_id }],
  ElicitationResult: () => [{ kind: "answered", id: "form" }],
  // Somebody else's Stop hook can send the agent back to work.
  Stop: (payload) => [
    { kind: "ended", outcome: "done", certainty: "tentative" },
    ...tasksOf(payload),
    ...replied(payload.last_assistant_message),
  ],
  StopFailure: ({ error }) => [{ kind: "ended", outcome: "errored", cause: error }],
  Interrupt: () => [{ kind: "ended", outcome: "interrupted" }],
  SubagentStart: ({ agent_id: id }) =>
    id ? [{ kind: "task", task: { id, kind: "subagent" }, running: true }] : [],
  SubagentStop: ({ agent_id }) => (agent_id ? subagentEnded(agent_id) : []),
  PreCompact: ({ trigger }) => (trigger === "manual" ? [{ kind: "prompted" }] : []),
  PostCompact: ({ trigger }) => (trigger === "manual" ? [{ kind: "ended", outcome: "done" }] : []),
} satisfies Events;

export function subagentEnded(id: string): Fact[] {
  return [
    { kind: "answered", actor: id },
    { kind: "task", task: { id, kind: "subagent" }, running: false },
  ];
}

function toolStarted(payload: Payload, memory: Calls): Fact[] {
  const { agent_id: actor, tool_name: tool, tool_input } = payload;
  const id = payload.tool_use_id ?? unnamedCall(payload);
  const call = { id, actor, tool, target: targetOf(payload) };
  memory.calls = [...memory.calls, call].slice(-MAX_OPEN_CALLS);
  const caption = captionOf(tool, tool_input);
  const started: Fact = { kind: "tool-started", id, actor, caption };
  const reason = reasonOfTool(tool);
  // No permission mode silences a question, so the start of a tool that asks is the request.
  return reason ? [started, ...asked(id, reason, payload)] : [started];
}

/** `idOfUnmatched` gives the id of a request whose call no hook has told of. */
export function permissionRequest(idOfUnmatched: (payload: Payload) => string): Handler {
  return (payload, memory) => {
    const { agent_id: actor, tool_name: tool } = payload;
    const sameTool = memory.calls.filter((call) => call.actor === actor && call.tool === tool);
    const target = targetOf(payload);
    const call = sameTool.findLast((each) => each.target === target) ?? sameTool.at(-1);
    const known = payload.tool_use_id ?? call?.id;
    const id = known ?? idOfUnmatched(payload);
    if (!known)
      memory.unmatched = [...(memory.unmatched ?? []), { id, actor, tool }].slice(-MAX_OPEN_CALLS);
    return asked(id, reasonOfTool(tool) ?? "permission", payload);
  };
}

function asked(id: string, reason: Reason, payload: Payload): Fact[] {
  const { agent_id: actor, tool_name: tool, tool_input } = payload;
  return [
    { kind: "asked", id, reason, actor, caption: captionOf(tool, tool_input) },
    ...requested(id, requestTextOf(tool_input)),
  ];
}

function toolEnded(payload: Payload, memory: Calls): Fact[] {
  const { agent_id: actor, tool_name: tool } = payload;
  const requests = memory.unmatched?.filter((each) => each.actor === actor && each.tool === tool);
  const ids = new Set([payload.tool_use_id ?? unnamedCall(payload), unnamedCall(payload)]);
  for (const { id } of requests ?? []) ids.add(id);
  memory.calls = memory.calls.filter(({ id }) => !ids.has(id));
  memory.unmatched &&= memory.unmatched.filter(({ id }) => !ids.has(id));
  return [...ids].map((id) => ({ kind: "tool-ended", id, actor }));
}

function tasksOf({ background_tasks: listed }: Payload): Fact[] {
  const running = listed?.filter(
    ({ status }) => status === undefined || status === "running" || status === "pending",
  );
  const tasks = running?.map(
    ({ id, type = "" }, index): Task => ({
      id: id ?? `${index}`,
      kind: /agent|teammate|workflow/.test(type) ? "subagent" : "command",
    }),
  );
  return tasks ? [{ kind: "tasks", tasks }] : [];
}

/** Stands for the id of a call that has none. */
function unnamedCall({ agent_id = "", tool_name = "" }: Payload): string {
  return `${agent_id}:${tool_name}`;
}

const inputSchema = maybe(z.object({ command: text, file_path: text, url: text }));

function targetOf({ tool_input }: Payload): bigint {
  const { command, file_path, url } = inputSchema.parse(tool_input) ?? {};
  return Bun.hash.wyhash(command ?? file_path ?? url ?? "");
}
