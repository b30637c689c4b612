import type { Calls } from "../dialect.ts";
import { ToolCalls } from "../tool-calls.ts";
import { Teammates } from "./teammates.ts";

/** What the adapter keeps about one conversation. `calls` are those that hooks have told of. */
export interface ClaudeState extends Calls {
  /** The calls that the transcripts have told of, and the id that a request for each would have. */
  tools: ToolCalls;
  requestIds: Map<string, string>;
  /** The requests of the calls that the transcripts have seen answered, and not yet end. */
  answered: Set<string>;
  /** The prompt id of the transcript's latest turn. */
  turn?: string | undefined;
  /** Where the transcript stands. `cut-short` is after an error or an interrupt. */
  phase: "between-turns" | "after-slash-command" | "after-shell-line" | "in-turn" | "cut-short";
  /** The prompt ids of the turns that the transcript has seen end. */
  endedTurns: string[];
  /** Digests of the latest prompts and calls in the transcript. */
  recorded: string[];
  /** The latest hook that showed the main agent at work. */
  lastWorkHook?: { turn: string; at: number };
  /** A hook told of a prompt that the transcript has not shown yet. */
  unrecordedPrompt: boolean;
  /** For each queued message, whether the user typed it. */
  queue: boolean[];
  teammates: Teammates;
  /** The transcript that the latest hook named. */
  namedTranscript?: string;
  tokens?: number;
  windowSize?: number;
}

export const freshMemory = (): ClaudeState => ({
  calls: [],
  tools: new ToolCalls(),
  requestIds: new Map(),
  answered: new Set(),
  phase: "between-turns",
  endedTurns: [],
  recorded: [],
  unrecordedPrompt: false,
  queue: [],
  teammates: new Teammates(),
});

export const digestOf = (text: string): string => Bun.hash(text).toString(36);
