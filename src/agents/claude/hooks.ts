import * as z from "zod/mini";
import { hasSubagent } from "../../sessions/evidence.ts";
import type { Fact } from "../../sessions/signal.ts";
import type { HookCall } from "../agent.ts";
import type { ReadHook } from "../define-agent.ts";
import { EVENTS, permissionRequest } from "../dialect.ts";
import { contextFill, named } from "../facts.ts";
import { asText, group, number, text, valueAt, word } from "../fields.ts";
import { inDialect, showsWork, withoutState } from "../read-hook.ts";
import { type ClaudeState, digestOf } from "./memory.ts";
import { isScriptsEntrypoint } from "./status-entry.ts";
import { statusLineFacts } from "./status-line.ts";
import { requestIdOf } from "./tools.ts";

/** The fields that the shared dialect does not have. */
const ownFields = z.compile(
  z.object({
    context_window: group({ context_window_size: number }),
    session_title: text,
    teammate_name: word,
    agent_type: word,
  }),
);

/** The list of jobs passes on each job's request, and never tells of the answer. */
const ABOUT_A_JOB = / needs your input: /;

export const hooks = inDialect<ClaudeState>({
  facts: factsOf,
  fields: (raw) => ({ turn_id: raw.prompt_id }),
  events: {
    ...EVENTS,
    PermissionRequest: permissionRequest(({ agent_id, tool_name, tool_input }) =>
      requestIdOf({ actor: agent_id, tool: tool_name, input: tool_input }),
    ),
    Notification: (payload, _memory, { message }) =>
      ABOUT_A_JOB.test(asText(message)) ? [] : EVENTS.Notification(payload),
    // Stop lists the subagents that still run, and the newest list beats a counter.
    SubagentStart: () => [],
    TeammateIdle: () => [],
    StatusLine: (_payload, _memory, raw) => statusLineFacts(raw),
  },
});

/** What a hook adds to what the status file and the transcript have already told. */
function factsOf(hook: ReadHook<ClaudeState>, call: HookCall): Fact[] {
  const { followed, event, payload, stamp } = hook;
  const { memory } = followed;
  if (event === "StatusLine") return hook.facts();
  const own = ownFields.parse(call.payload);
  const hasStatus = !!followed.evidence?.reading;
  // The status file has opened the conversation, and with the right time.
  if (hasStatus && event === "SessionStart") return [];
  // A daemon starts spare workers, so a job shows only with its first prompt.
  if (event === "SessionStart" && isJob(call) && payload.source === "startup") return [];

  if (hasStatus && event === "PermissionRequest" && isAnswered(hook)) return [];

  const isLate = hasStatus && !payload.agent_id && isToldAlready(hook);
  // The transcript has told of that turn's reply too, and with the right time.
  const facts = isLate
    ? withoutState(hook.facts()).filter(({ kind }) => kind !== "replied")
    : hook.facts();

  if (event === "UserPromptSubmit")
    memory.unrecordedPrompt = !isLate && payload.turn_id !== memory.turn;
  if (payload.turn_id && !payload.agent_id && facts.some(showsWork))
    memory.lastWorkHook = { turn: payload.turn_id, at: stamp.at };
  // The call's line comes next, and must not pass for the start of a turn, which answers requests.
  if (event === "PermissionRequest" && !payload.agent_id && !isLate) memory.phase = "in-turn";
  if (!hasStatus && isScripted(call))
    facts.push({ kind: "placed", surroundings: { headless: true } });
  if (!hasStatus && own.session_title) facts.push(named(own.session_title));
  return [
    ...facts,
    ...teammateFacts(hook, own),
    ...windowFacts(own.context_window.context_window_size, memory),
  ];
}

function isAnswered({ payload, followed }: ReadHook<ClaudeState>): boolean {
  const { agent_id: actor, tool_name: tool, tool_input: input } = payload;
  return followed.memory.answered.has(requestIdOf({ actor, tool, input }));
}

/** Hooks carry no time, so only the transcript can tell a late hook from a new one. */
function isToldAlready({ event, payload, followed }: ReadHook<ClaudeState>): boolean {
  const { memory, evidence } = followed;
  // The status tells that a compaction begins, unless a subagent keeps it busy anyway.
  if (event === "PreCompact") return !evidence || !hasSubagent(evidence);
  if (event === "PostCompact") return true;
  if (payload.turn_id) return memory.endedTurns.includes(payload.turn_id);
  // 2.1.193 names no turn. If the same prompt is really sent again, the transcript will show that.
  const { prompt, tool_name: tool, tool_input: input } = payload;
  const digest = tool ? requestIdOf({ tool, input }) : prompt && digestOf(prompt);
  return memory.phase !== "in-turn" && !!digest && memory.recorded.includes(digest);
}

/** A daemon's job counts as unattended too, though a person waits for it. */
function isJob({ env }: HookCall): boolean {
  return env.CLAUDE_CODE_SESSION_ATTENDED === "0" && env.CLAUDE_CODE_ENTRYPOINT === "cli";
}

function isScripted({ env }: HookCall): boolean {
  const { CLAUDE_CODE_ENTRYPOINT: entrypoint, CLAUDE_CODE_SESSION_ATTENDED: attended } = env;
  return entrypoint ? isScriptsEntrypoint(entrypoint) : attended === "0";
}

function teammateFacts(
  { followed, event, payload }: ReadHook<ClaudeState>,
  { teammate_name, agent_type }: z.output<typeof ownFields>,
): Fact[] {
  const { teammates } = followed.memory;
  if (event === "PreToolUse") {
    const isMessage = payload.tool_name === "SendMessage";
    if (isMessage) teammates.woke(asText(valueAt(payload.tool_input, "to")));
    if (agent_type) teammates.woke(agent_type);
    return [];
  }
  if (event === "TeammateIdle") teammates.wentIdle(teammate_name ?? "");
  else if (event === "Stop") {
    const listed = payload.background_tasks?.filter(({ type = "" }) => type.includes("teammate"));
    teammates.list(listed?.flatMap(({ id }) => id ?? []) ?? []);
  } else return [];
  return teammates.idleFacts();
}

/** The transcript counts the tokens in use, and only hooks tell the size of the context window. */
function windowFacts(size: number | undefined, memory: ClaudeState): Fact[] {
  if (!size || size === memory.windowSize) return [];
  memory.windowSize = size;
  return contextFill(memory.tokens, size);
}
