import * as z from "zod/mini";
import { isMidTurn } from "../../sessions/row.ts";
import type { Fact } from "../../sessions/signal.ts";
import type { AdapterContext } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import type { ExtraSource } from "../define-agent.ts";
import { type Calls, reasonOfTool, subagentEnded } from "../dialect.ts";
import { contextFill, replied } from "../facts.ts";
import { requestFailed } from "../failures.ts";
import {
  anything,
  code,
  flag,
  group,
  maybe,
  number,
  path,
  readerOf,
  text,
  time,
  word,
} from "../fields.ts";
import type { Transcript } from "../followed-conversation.ts";
import type { ToolCalls } from "../tool-calls.ts";

export interface CopilotState extends Calls {
  cwd?: string | undefined;
  isMidTurn?: boolean;
  /** A compaction between turns is a turn of its own. */
  compactingAlone?: boolean;
  /** In autopilot it prompts itself after each answer, until it calls its task complete. */
  autopilot?: boolean;
  /** It has called its task complete, so its next answer is its last. */
  isComplete?: boolean;
  stepUsedTool?: boolean;
  /** The end of a step that used no tool, if no other has begun. */
  pausedAt?: number | undefined;
  tools: ToolCalls;
}

/** Autopilot prompts itself again within this time, if it does. */
const CONTINUES_WITHIN_MS = 3000;

const KNOWN_TYPES =
  /^(session|user|assistant|tool|permission|human_response|system|hook|subagent|model)\.|^abort$/;

const lineSchema = z.object({
  type: z.string().check(z.regex(KNOWN_TYPES)),
  timestamp: time,
  agentId: word,
  data: group({
    context: maybe(z.object({ cwd: path })),
    content: text,
    summary: text,
    newMode: word,
    agentMode: word,
    isAutopilotContinuation: flag,
    toolRequests: maybe(z.array(z.unknown())),
    toolCallId: word,
    toolName: word,
    arguments: anything,
    success: flag,
    requestId: word,
    permissionRequest: maybe(z.object({ toolCallId: word })),
    errorType: code,
    message: text,
    statusCode: number,
    usage: maybe(z.object({ inputTokens: number, maxPromptTokens: number })),
  }),
});
type Line = z.output<typeof lineSchema>;
const readLine = readerOf(lineSchema);

export const transcript: Transcript<CopilotState> = {
  read(value, memory) {
    const line = readLine(value);
    if (!line) return null;
    const facts = factsOf(line, memory);
    for (const { kind } of facts) {
      if (kind === "prompted" || kind === "worked") memory.isMidTurn = true;
      if (kind === "ended") memory.isMidTurn = false;
    }
    return { at: line.timestamp, facts };
  },
  // Escape before the first byte takes the turn out of the file, and leaves no other trace
  // (1.0.102).
  replaced: (row) =>
    isMidTurn(row.shown.state) ? [{ kind: "ended", outcome: "interrupted" }] : [],
};

/** Autopilot can stop with no line that says so: a step that used no tool, and none after it. */
export function untoldEnds(
  context: AdapterContext,
  conversations: Conversations<CopilotState>,
): ExtraSource<CopilotState> {
  return {
    reconcile() {
      for (const followed of conversations.values()) {
        const { pausedAt: at } = followed.memory;
        if (!at || context.now() - at < CONTINUES_WITHIN_MS) continue;
        followed.memory.pausedAt = undefined;
        followed.emit({ at, source: "transcript" }, [
          { kind: "ended", outcome: "done", certainty: "tentative", ifOpen: true },
        ]);
      }
    },
  };
}

function factsOf(line: Line, memory: CopilotState): Fact[] {
  const { type, agentId: actor, data } = line;
  const { tools } = memory;
  const id = data.toolCallId ?? "";
  switch (type) {
    case "tool.execution_start": {
      const { toolName: tool, arguments: input } = data;
      if (!actor) memory.stepUsedTool = true;
      const started = tools.start({ id, tool, input, cwd: memory.cwd, actor });
      const reason = reasonOfTool(tool);
      return reason ? [...started, ...tools.ask(id, { id, reason, actor, paired: true })] : started;
    }
    case "tool.execution_complete":
      return tools.end(id, data.success !== false, actor);
    case "permission.requested": {
      const ask = {
        id: data.requestId ?? type,
        reason: "permission",
        actor,
        paired: true,
      } as const;
      return tools.ask(data.permissionRequest?.toolCallId, ask);
    }
    case "permission.completed":
      return [{ kind: "answered", id: data.requestId ?? "permission.requested" }];
    case "subagent.started":
      return actor ? [{ kind: "task", task: { id: actor, kind: "subagent" }, running: true }] : [];
    case "subagent.completed":
    case "subagent.failed":
      return actor ? subagentEnded(actor) : [];
    default:
      return actor ? [] : factsOfMainAgent(line, memory);
  }
}

function factsOfMainAgent({ type, data, timestamp }: Line, memory: CopilotState): Fact[] {
  switch (type) {
    case "session.start":
    case "session.resume":
      memory.cwd = data.context?.cwd;
      return type === "session.resume" ? [{ kind: "opened", again: true }] : [];
    case "session.shutdown":
      return [{ kind: "closed", leaving: false }];
    case "session.mode_changed":
      memory.autopilot = data.newMode === "autopilot";
      return [];
    case "user.message":
      memory.isComplete = false;
      if (data.agentMode) memory.autopilot = data.agentMode === "autopilot";
      return [{ kind: data.isAutopilotContinuation ? "worked" : "prompted" }];
    case "assistant.turn_start":
      memory.stepUsedTool = false;
      memory.pausedAt = undefined;
      return [{ kind: "worked" }];
    case "assistant.turn_end":
      memory.pausedAt = memory.stepUsedTool ? undefined : timestamp;
      return [];
    case "assistant.message":
      if (data.toolRequests?.length !== 0) return [];
      if (memory.autopilot && !memory.isComplete) return replied(data.content);
      return [{ kind: "ended", outcome: "done" }, ...replied(data.content)];
    case "session.task_complete":
      // The attempt can be refused, and then autopilot goes on.
      if (data.success === false) return [];
      memory.isComplete = true;
      return [{ kind: "ended", outcome: "done" }, ...replied(data.summary)];
    case "abort":
      return [
        { kind: "ended", outcome: "interrupted" },
        { kind: "tasks", tasks: [] },
      ];
    case "session.error": {
      const { statusCode: status, errorType, message } = data;
      return [requestFailed({ status, code: errorType, message }, timestamp)];
    }
    case "session.compaction_start":
      memory.compactingAlone = !memory.isMidTurn;
      return memory.compactingAlone ? [{ kind: "prompted" }] : [];
    case "session.compaction_complete":
      return memory.compactingAlone ? [{ kind: "ended", outcome: "done" }] : [];
    case "session.usage_record":
      return contextFill(data.usage?.inputTokens, data.usage?.maxPromptTokens);
    default:
      return [];
  }
}
