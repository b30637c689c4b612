import * as z from "zod/mini";
import { isMidTurn } from "../../sessions/row.ts";
import type { Fact } from "../../sessions/signal.ts";
import { type Calls, reasonOfTool, subagentEnded } from "../dialect.ts";
import { captionOf, causeOfStatus, contextFill, editsOf, replied } from "../facts.ts";
import { anything, code, flag, group, maybe, number, path, text, time, word } from "../fields.ts";
import type { Transcript } from "../followed-conversation.ts";

export interface Memory extends Calls {
  cwd?: string | undefined;
  isMidTurn?: boolean;
  /** A compaction between turns is a turn of its own. */
  compactingAlone?: boolean;
  tools: Map<string, { caption: string | undefined; edits: Fact[] }>;
}

const KNOWN_TYPES =
  /^(session|user|assistant|tool|permission|human_response|system|hook|subagent|model)\.|^abort$/;
const MOST_TOOLS = 64;

const lineSchema = z.object({
  type: z.string().check(z.regex(KNOWN_TYPES)),
  timestamp: time,
  agentId: word,
  data: group({
    context: maybe(z.object({ cwd: path })),
    content: text,
    toolRequests: maybe(z.array(z.unknown())),
    toolCallId: word,
    toolName: word,
    arguments: anything,
    success: flag,
    requestId: word,
    permissionRequest: maybe(z.object({ toolCallId: word })),
    errorType: code,
    statusCode: number,
    usage: maybe(z.object({ inputTokens: number, maxPromptTokens: number })),
  }),
});
type Line = z.output<typeof lineSchema>;

export const transcript: Transcript<Memory> = {
  read(value, memory) {
    const line = lineSchema.safeParse(value).data;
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

function factsOf(line: Line, memory: Memory): Fact[] {
  const { type, agentId: actor, data } = line;
  const id = data.toolCallId ?? "";
  switch (type) {
    case "tool.execution_start": {
      const caption = captionOf(data.toolName, data.arguments);
      const reason = reasonOfTool(data.toolName);
      if (memory.tools.size > MOST_TOOLS) memory.tools.clear();
      memory.tools.set(id, { caption, edits: editsOf(data.toolName, data.arguments, memory.cwd) });
      const asked: Fact[] = reason
        ? [{ kind: "asked", id, reason, actor, caption, paired: true }]
        : [];
      return [{ kind: "tool-started", id, actor, caption }, ...asked];
    }
    case "tool.execution_complete": {
      const edits = data.success === false ? [] : (memory.tools.get(id)?.edits ?? []);
      memory.tools.delete(id);
      return [{ kind: "tool-ended", id, actor }, ...edits];
    }
    case "permission.requested": {
      const caption = memory.tools.get(data.permissionRequest?.toolCallId ?? "")?.caption;
      const request = data.requestId ?? type;
      return [{ kind: "asked", id: request, reason: "permission", actor, caption, paired: true }];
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

function factsOfMainAgent({ type, data }: Line, memory: Memory): Fact[] {
  switch (type) {
    case "session.start":
    case "session.resume":
      memory.cwd = data.context?.cwd;
      return type === "session.resume" ? [{ kind: "opened", again: true }] : [];
    case "session.shutdown":
      return [{ kind: "closed", leaving: false }];
    case "user.message":
      return [{ kind: "prompted" }];
    case "assistant.turn_start":
      return [{ kind: "worked" }];
    case "assistant.message":
      return data.toolRequests?.length === 0
        ? [{ kind: "ended", outcome: "done" }, ...replied(data.content)]
        : [];
    case "abort":
      return [
        { kind: "ended", outcome: "interrupted" },
        { kind: "tasks", tasks: [] },
      ];
    case "session.error": {
      const cause = causeOfStatus(data.statusCode) ?? data.errorType;
      return [{ kind: "ended", outcome: "errored", cause }];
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
