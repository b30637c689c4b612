// The main agent's `wire.jsonl`. A subagent's requests are in its own, and are left to the hooks.
import * as z from "zod/mini";
import type { Fact } from "../../sessions/signal.ts";
import { type Calls, reasonOfTool, subagentEnded } from "../dialect.ts";
import { captionOf, replied, requested, requestTextOf } from "../facts.ts";
import { requestFailed, retryParked } from "../failures.ts";
import { anything, flag, group, number, readerOf, text, textOf, time, word } from "../fields.ts";
import type { Transcript } from "../followed-conversation.ts";
import type { ToolCalls } from "../tool-calls.ts";

export interface KimiState extends Calls {
  tools: ToolCalls;
  /** The running subagents, by the transcript. */
  subagents: Set<string>;
  /** How many run by the hooks, which do not name them. */
  startedSubagents: number;
}

const lineSchema = z.object({
  type: z.string().check(z.regex(/^\w+\.\w|^metadata$/)),
  time,
  id: word,
  kind: word,
  reason: word,
  delayMs: number,
  subagentId: word,
  origin: group({ kind: word }),
  request: group({ toolName: word, display: anything, questions: anything }),
  error: group({ message: text, details: group({ statusCode: number }) }),
  info: group({ taskId: word, kind: word, detached: flag }),
  message: group({ message: group({ role: word, content: anything }) }),
  event: group({
    type: word,
    toolCallId: word,
    name: word,
    args: anything,
    result: group({ isError: flag }),
  }),
});
type Line = z.output<typeof lineSchema>;
const readLine = readerOf(lineSchema);

export const transcript: Transcript<KimiState> = {
  read(value, memory, _actor, cwd) {
    const line = readLine(value);
    return line ? { at: line.time, facts: factsOf(line, memory, cwd) } : null;
  },
};

function factsOf(line: Line, memory: KimiState, cwd: string | undefined): Fact[] {
  const { type, id = "", subagentId = "", event, info } = line;
  switch (type) {
    case "turn.prompt":
      return [{ kind: line.origin.kind === "user" ? "prompted" : "worked" }];
    case "turn.step.retrying":
      return retryParked(line.time, (line.time ?? 0) + (line.delayMs ?? 0));
    case "turn.ended":
      memory.tools.clear();
      return [endOf(line)];
    case "agent.message.appended": {
      const { role, content } = line.message.message;
      return role === "assistant" ? replied(textOf(content)) : [];
    }
    case "context.append_loop_event": {
      const { toolCallId: call = "", name: tool, args: input } = event;
      if (event.type === "tool.call") return memory.tools.start({ id: call, tool, input, cwd });
      return event.type === "tool.result" ? memory.tools.end(call, !event.result.isError) : [];
    }
    case "interaction.request":
      return requestOf(line);
    case "interaction.resolved":
      return [{ kind: "answered", id }];
    case "subagent.started":
      memory.subagents.add(subagentId);
      return [{ kind: "task", task: { id: subagentId, kind: "subagent" }, running: true }];
    case "subagent.completed":
    case "subagent.failed":
    case "subagent.cancelled":
      memory.subagents.delete(subagentId);
      return subagentEnded(subagentId);
    case "task.started":
    case "task.terminated": {
      if (info.kind !== "process" || !info.taskId) return [];
      const running = type === "task.started" && info.detached === true;
      return [{ kind: "task", task: { id: info.taskId, kind: "command" }, running }];
    }
    default:
      return [];
  }
}

function requestOf({ id = "", kind, request }: Line): Fact[] {
  const { toolName: tool = "AskUserQuestion", display = request } = request;
  const reason =
    kind === "question" ? "question" : (reasonOfTool(request.toolName) ?? "permission");
  return [
    { kind: "asked", id, reason, caption: captionOf(tool, display), paired: true },
    ...requested(id, requestTextOf(display)),
  ];
}

function endOf({ reason, error, time: at }: Line): Fact {
  if (reason === "failed")
    return requestFailed({ status: error.details.statusCode, message: error.message }, at);
  return { kind: "ended", outcome: reason === "completed" ? "done" : "interrupted" };
}
