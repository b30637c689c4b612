import * as z from "zod/mini";
import { anything, code, maybe, number, path, readerOf, text, time, word } from "../fields.ts";

const limitSchema = maybe(
  z.object({ used_percent: z.number(), window_minutes: number, resets_at: number }),
);

const lineSchema = z.object({
  type: z.string(),
  timestamp: time,
  payload: z.object({
    type: word,
    turn_id: word,
    cwd: path,
    approvals_reviewer: word,
    role: word,
    name: word,
    call_id: word,
    /** A function's arguments as JSON, and a free-form tool's input. */
    arguments: text,
    input: text,
    output: anything,
    last_agent_message: text,
    error: maybe(z.object({ codex_error_info: code, message: text })),
    info: maybe(
      z.object({
        last_token_usage: maybe(z.object({ total_tokens: number })),
        model_context_window: number,
      }),
    ),
    rate_limits: maybe(z.object({ primary: limitSchema, secondary: limitSchema })),
    item: maybe(
      z.object({
        type: word,
        id: word,
        kind: word,
        status: word,
        agent_thread_id: word,
        process_id: word,
        command: maybe(z.array(z.string())),
        server: word,
        tool: word,
        changes: maybe(z.record(z.string(), z.unknown())),
      }),
    ),
  }),
});
export type Payload = z.output<typeof lineSchema>["payload"];
export type Item = NonNullable<Payload["item"]>;
export const readLine = readerOf(lineSchema);
