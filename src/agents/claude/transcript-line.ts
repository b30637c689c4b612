import * as z from "zod/mini";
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

/** The kinds of line that are known to say nothing of the state. */
export const BOOKKEEPING = new RegExp(
  `^(${[
    "attachment|(permission-)?mode|last-prompt|agent-name|atis-latch|tools-used|file-history",
    "api-request|progress|summary|relocated|worktree-state|continued-in",
  ].join("|")})`,
);

const blockSchema = z.object({
  type: word,
  text,
  id: word,
  name: word,
  input: anything,
  tool_use_id: word,
  is_error: flag,
});

const lineSchema = z.object({
  type: z.enum([
    "user",
    "assistant",
    "system",
    "call-started",
    "declined-call",
    "queue-operation",
    "ai-title",
    "custom-title",
    "cost-state",
  ]),
  subtype: word,
  timestamp: time,
  cwd: path,
  promptId: word,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  isAbortedMidStream: flag,
  origin: maybe(z.object({ kind: word })),
  message: maybe(
    z.object({
      model: word,
      content: maybe(z.union([z.string(), z.array(blockSchema)])),
      stop_reason: word,
      usage: group({
        input_tokens: number,
        cache_creation_input_tokens: number,
        cache_read_input_tokens: number,
      }),
    }),
  ),
  error: code,
  /** On a subscriber's rate-limit error. The time is in seconds. */
  quotaLimits: maybe(z.object({ resetsAt: number })),
  /** `isAsync`: the call has launched a subagent that runs on. */
  toolUseResult: group({ isAsync: flag }),
  toolUseId: word,
  call: maybe(z.object({ id: word, at: time })),
  operation: word,
  content: text,
  pendingBackgroundAgentCount: number,
  pendingWorkflowCount: number,
  compactMetadata: maybe(z.object({ trigger: word })),
  aiTitle: text,
  customTitle: text,
  totalCostUSD: number,
});
export type Line = z.output<typeof lineSchema>;
export const readLine = readerOf(lineSchema);

export function blocksOf({ message }: Line): z.output<typeof blockSchema>[] {
  return Array.isArray(message?.content) ? message.content : [];
}
