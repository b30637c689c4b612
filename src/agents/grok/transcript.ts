// `events.jsonl` has the turns, tools and permissions of one session or subagent, and no text.
import * as z from "zod/mini";
import type { Fact, Outcome } from "../../sessions/signal.ts";
import { type Calls, reasonOfTool, subagentEnded } from "../dialect.ts";
import { captionOf } from "../facts.ts";
import { readerOf, time, word } from "../fields.ts";
import type { Transcript } from "../followed-conversation.ts";
import type { ToolCalls } from "../tool-calls.ts";

export interface GrokState extends Calls {
  tools: ToolCalls;
  /** The permissions that were requested and not resolved. */
  permissions: { id: string; tool: string | undefined; actor: string | undefined }[];
  /** The start of the latest subagent, while that runs. */
  newSubagent?: { facts: Fact[]; at: number } | undefined;
  /** The id of the latest prompt. */
  turn?: string | undefined;
  /** A hook has come since Beckon started. */
  hooked?: boolean;
}

const MAX_PERMISSIONS = 32;
const OUTCOMES = new Map<string | undefined, Outcome>([
  ["cancelled", "interrupted"],
  ["error", "errored"],
]);

const lineSchema = z.object({
  type: z.string(),
  ts: z.string(),
  outcome: word,
  tool_name: word,
  tool_call_id: word,
});
type Line = z.output<typeof lineSchema>;
const readLine = readerOf(lineSchema);

export const transcript: Transcript<GrokState> = {
  read(value, memory, actor) {
    const line = readLine(value);
    return line ? { at: time.parse(line.ts), facts: factsOf(line, memory, actor) } : null;
  },
};

function factsOf(line: Line, memory: GrokState, actor: string | undefined): Fact[] {
  const { tool_name: tool } = line;
  const id = `${actor ?? ""}:${tool}:permission`;
  switch (line.type) {
    case "turn_started":
      return actor ? [] : [{ kind: memory.hooked ? "worked" : "prompted" }];
    case "tool_started": {
      const reason = reasonOfTool(tool);
      if (!reason || memory.hooked) return [];
      return [{ kind: "asked", id: `${actor ?? ""}:${tool}`, reason, actor, paired: true }];
    }
    case "permission_requested":
      memory.permissions = [...memory.permissions, { id, tool, actor }].slice(-MAX_PERMISSIONS);
      // Where hooks run, their notice tells whether anybody is asked.
      if (memory.hooked) return [];
      return [
        {
          kind: "asked",
          id,
          reason: "permission",
          actor,
          paired: true,
          caption: captionOf(tool, {}),
        },
      ];
    case "permission_resolved": {
      const index = memory.permissions.findIndex((open) => open.id === id);
      if (index >= 0) memory.permissions.splice(index, 1);
      const anotherIsOpen = memory.permissions.some((open) => open.id === id);
      return anotherIsOpen ? [] : [{ kind: "answered", id }];
    }
    case "tool_completed":
      return [
        ...memory.tools.end(line.tool_call_id ?? "", line.outcome === "success", actor),
        { kind: "tool-ended", id: `${actor ?? ""}:${tool}`, actor },
      ];
    case "turn_ended":
      memory.permissions = memory.permissions.filter((open) => open.actor !== actor);
      return actor ? subagentEnded(actor) : turnEnded(line, memory);
    default:
      return [];
  }
}

function turnEnded({ outcome: said }: Line, { hooked }: GrokState): Fact[] {
  const outcome = OUTCOMES.get(said) ?? "done";
  // Only the hook has a failure's cause, and the transcript's account would outrank it.
  return outcome === "errored" && hooked ? [] : [{ kind: "ended", outcome }];
}
