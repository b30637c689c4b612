import { basename, join } from "node:path";
import * as z from "zod/mini";
import type { Outcome } from "../../sessions/signal.ts";
import { newestIn, type TranscriptPlaces } from "../adopt.ts";
import { named, replied, titled } from "../facts.ts";
import { anything, maybe, readerOf, text, textOf, time, word } from "../fields.ts";
import type { Transcript } from "../followed-conversation.ts";
import type { ToolCalls } from "../tool-calls.ts";

export interface PiState {
  hooked: boolean;
  failed: boolean;
  /** The HTTP status of the latest request, if that failed. */
  status?: number | undefined;
  /** The failed answer was taken out of the context, as it is before a retry. */
  retryIsDue?: boolean;
  queued: number;
  tools: ToolCalls;
}

const OUTCOMES = new Map<string | undefined, Outcome>([
  ["stop", "done"],
  ["aborted", "interrupted"],
  ["error", "errored"],
]);

const lineSchema = z.object({
  type: z
    .string()
    .check(z.regex(/^(session|message|context_edit|compaction|custom|label|branch)|_change$/)),
  timestamp: time,
  name: text,
  message: maybe(z.object({ role: word, content: anything, stopReason: word })),
});
const readLine = readerOf(lineSchema);

/** No line says that a turn is over: a retry or a queued message may follow any of them. */
export const transcript: Transcript<PiState> = {
  read(value, memory) {
    const line = readLine(value);
    if (!line) return null;
    const { type, timestamp: at, message } = line;
    if (type === "context_edit" || message) memory.retryIsDue = !message;
    const outcome = OUTCOMES.get(message?.stopReason);
    if (outcome)
      return {
        at,
        facts: [
          { kind: "ended", outcome, certainty: "inferred" },
          ...replied(textOf(message?.content)),
        ],
      };
    if (type === "session_info") return { at, facts: [...titled(line.name), named(line.name)] };
    // Lines are stamped after the events that they record, so beside the plugin they would reopen
    // turns that have ended.
    if (memory.hooked) return { at, facts: [] };
    if (message?.role === "user") return { at, facts: [{ kind: "prompted" }] };
    const works = type === "context_edit" || message?.stopReason === "toolUse";
    return { at, facts: works ? [{ kind: "worked" }] : [] };
  },
};

export const places: TranscriptPlaces = {
  candidates(profile, cwd) {
    const project = cwd.replace(/^[\\/]/, "").replace(/[\\/:]/g, "-");
    return newestIn(join(profile, "sessions", `--${project}--`));
  },
  idOf: (path) => /_([\w-]+)\.jsonl$/.exec(basename(path))?.[1],
};
