import { join } from "node:path";
import * as z from "zod/mini";
import type { Reason } from "../../sessions/session.ts";
import type { Fact } from "../../sessions/signal.ts";
import { parseJson } from "../../system/encoding.ts";
import { readFirstLine, readText } from "../../system/files.ts";
import { newestIn, type TranscriptPlaces } from "../adopt.ts";
import { type Calls, reasonOfTool } from "../dialect.ts";
import { replied, titled } from "../facts.ts";
import { requestFailed } from "../failures.ts";
import { anything, group, listOf, maybe, readerOf, text, textOf, time, word } from "../fields.ts";
import type { Transcript } from "../followed-conversation.ts";
import { remember } from "../read-hook.ts";
import type { ToolCalls } from "../tool-calls.ts";
import { movedToBackground } from "./background-commands.ts";

export interface GeminiState extends Calls {
  hooked: boolean;
  tools: ToolCalls;
  /** The latest calls that a line has named. */
  seenCalls: string[];
  /** What the call that is scheduled would ask for. */
  likelyRequest?: Reason | undefined;
}

const CANCELLED = "Request cancelled.";
/** The user's lines that start no turn: commands, the CLI's own context, and what `!` has run. */
const NO_PROMPT = /^($|[/<]|I ran the following shell command:)/;
const MAX_SEEN_CALLS = 256;

const lineSchema = z.object({
  type: maybe(z.enum(["user", "gemini", "info", "warning", "error"])),
  timestamp: time,
  content: anything,
  tokens: anything,
  toolCalls: listOf({
    id: word,
    name: word,
    args: anything,
    status: word,
    timestamp: time,
    resultDisplay: anything,
  }),
  sessionId: word,
  $set: maybe(z.object({ summary: text })),
  $rewindTo: anything,
  $patch: anything,
});
const readLine = readerOf(lineSchema);

type Line = z.output<typeof lineSchema>;

const projectsSchema = group({ projects: maybe(z.record(z.string(), word)) });

export const transcript: Transcript<GeminiState> = {
  read(value, memory, actor, cwd) {
    const line = readLine(value);
    const isKnown =
      line && (line.type || line.sessionId || line.$set || line.$rewindTo || line.$patch);
    if (!isKnown) return null;
    // An answer's line is written again at each step of its tools, with its first time.
    const at = Math.max(line.timestamp ?? 0, ...line.toolCalls.map((call) => call.timestamp ?? 0));
    const newCalls = line.toolCalls.filter(({ id = "" }) => !memory.seenCalls.includes(id));
    for (const { id } of newCalls) remember(memory.seenCalls, id, MAX_SEEN_CALLS);
    const ofTools = toolFacts(line, newCalls, memory.tools, actor, cwd);
    if (actor) return { at: at || undefined, facts: ofTools };
    const updatesTools = line.type === "gemini" || textOf(line.content) === CANCELLED;
    if (updatesTools && !memory.hooked) {
      // "Scheduled" is both waiting for approval and running.
      const call = line.toolCalls.find(({ status }) => status === "scheduled");
      memory.likelyRequest = call && (reasonOfTool(call.name) ?? "permission");
    }
    // Only a new call makes it new work: a cancelled one is written even after the turn's end.
    const isRewrite =
      line.toolCalls.length > 0 && newCalls.every(({ status }) => status === "cancelled");
    const ofTurn = isRewrite ? [] : factsOf(line, memory.hooked);
    return { at: at || undefined, facts: [...ofTurn, ...ofTools] };
  },
};

function toolFacts(
  line: Line,
  newCalls: Line["toolCalls"],
  tools: ToolCalls,
  actor: string | undefined,
  cwd: string | undefined,
): Fact[] {
  return line.toolCalls.flatMap((call) => {
    const { id, name: tool, args: input, status } = call;
    if (!id) return [];
    const started = newCalls.includes(call) ? tools.start({ id, tool, input, cwd, actor }) : [];
    const isOver = status === "success" || status === "error" || status === "cancelled";
    if (!isOver) return started;
    const runsOn = tool === "run_shell_command" ? movedToBackground(call.resultDisplay) : [];
    return [...tools.end(id, status === "success", actor), ...runsOn];
  });
}

function factsOf(
  { type, content, tokens, toolCalls, timestamp, $set }: Line,
  hooked: boolean,
): Fact[] {
  const said = textOf(content);
  switch (type) {
    case "user": {
      const isPrompt = !NO_PROMPT.test(said);
      // /compress writes made-up prompts, so where hooks run, they alone start a turn.
      return isPrompt && !hooked ? [{ kind: "prompted" }] : [];
    }
    case "gemini": {
      const worked: Fact[] = tokens ? [{ kind: "worked" }] : [];
      // An answer is written first without its tool calls, and then again with them.
      return toolCalls.length > 0
        ? worked
        : [...worked, { kind: "ended", outcome: "done", certainty: "inferred" }, ...replied(said)];
    }
    case "info":
      return said === CANCELLED ? [{ kind: "ended", outcome: "interrupted" }] : [];
    case "error": {
      if (!said.startsWith("[API Error")) return [];
      const status = Number(/\b4\d\d\b/.exec(said)?.[0]);
      return [requestFailed({ status, message: said }, timestamp)];
    }
    default:
      return titled($set?.summary);
  }
}

export const places: TranscriptPlaces = {
  candidates(profile, cwd) {
    const { projects } = projectsSchema.parse(parseJson(readText(join(profile, "projects.json"))));
    const project = projects?.[cwd];
    return project ? newestIn(join(profile, "tmp", project, "chats")) : [];
  },
  idOf: (path) => readLine(parseJson(readFirstLine(path, 4096)))?.sessionId,
};
