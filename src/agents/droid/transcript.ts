import * as z from "zod/mini";
import type { Fact } from "../../sessions/signal.ts";
import type { Calls } from "../dialect.ts";
import { named, replied, titled } from "../facts.ts";
import {
  anything,
  code,
  flag,
  group,
  listOf,
  readerOf,
  text,
  textOf,
  time,
  word,
} from "../fields.ts";
import type { Transcript } from "../followed-conversation.ts";
import type { ToolCalls } from "../tool-calls.ts";

export interface DroidState extends Calls {
  tools: ToolCalls;
  /** The time of the latest line that has one. An outcome has none. */
  lastAt?: number | undefined;
  /** The latest message is one that only the user sees, as an error is. */
  showsError?: boolean;
  promptsHaveHooks?: boolean;
}

const lineSchema = z.object({
  type: z.string().check(z.regex(/^(session_|message$|agent_|todo_|compaction_)/)),
  timestamp: time,
  title: text,
  isSessionTitleManuallySet: flag,
  reason: code,
  message: group({
    role: word,
    visibility: word,
    hookEventName: word,
    content: listOf({
      type: word,
      text,
      id: word,
      name: word,
      input: anything,
      tool_use_id: word,
      is_error: flag,
    }),
  }),
});
type Line = z.output<typeof lineSchema>;
const readLine = readerOf(lineSchema);

const CAUSES = new Map([
  ["model_rate_limited", "rate_limit"],
  ["model_usage_exhausted", "rate_limit"],
  ["model_authentication_failed", "authentication_failed"],
]);

export const transcript: Transcript<DroidState> = {
  read(value, memory, _actor, cwd) {
    const line = readLine(value);
    if (!line) return null;
    memory.lastAt = line.timestamp ?? memory.lastAt;
    return { at: memory.lastAt, facts: factsOf(line, memory, cwd) };
  },
};

function factsOf(line: Line, memory: DroidState, cwd: string | undefined): Fact[] {
  switch (line.type) {
    case "session_start":
      return [
        ...titled(line.title),
        named(line.isSessionTitleManuallySet ? line.title : undefined),
      ];
    case "message":
      // Each run of a hook is recorded as a message too.
      return line.message.hookEventName ? [] : factsOfMessage(line.message, memory, cwd);
    case "agent_turn_outcome":
      memory.tools.clear();
      return endOf(line.reason);
    default:
      return [];
  }
}

function factsOfMessage(
  { role, visibility, content }: Line["message"],
  memory: DroidState,
  cwd: string | undefined,
): Fact[] {
  const { tools } = memory;
  memory.showsError = visibility === "user_only";
  if (memory.showsError) return [];
  const ofTools = content.flatMap(({ type, id, name, input, tool_use_id, is_error }) => {
    if (type === "tool_use" && id) return tools.start({ id, tool: name, input, cwd });
    return tool_use_id ? tools.end(tool_use_id, !is_error) : [];
  });
  if (ofTools.length > 0) return ofTools;
  const said = textOf(content);
  if (role === "assistant") return replied(said);
  // `droid exec` fires no hook for its prompt. Where hooks do, other user lines start no turn.
  const isPrompt = !memory.promptsHaveHooks && /^[^</]/.test(said);
  return isPrompt ? [{ kind: "prompted" }] : [];
}

function endOf(reason: string | undefined): Fact[] {
  switch (reason) {
    case "completed":
    case "spec_handoff":
      return [{ kind: "ended", outcome: "done" }];
    case "cancelled":
    case "permission_rejected":
    case "process_exit":
      return [{ kind: "ended", outcome: "interrupted" }];
    default:
      return [{ kind: "ended", outcome: "errored", cause: CAUSES.get(reason ?? "") ?? reason }];
  }
}
