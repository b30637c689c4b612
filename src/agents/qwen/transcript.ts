// No line marks a turn's end or an interrupt, so a reply that calls no tool only suggests an end.
import * as z from "zod/mini";
import { named, titled } from "../facts.ts";
import { anything, group, maybe, readerOf, text, time, word } from "../fields.ts";
import type { Transcript } from "../followed-conversation.ts";

const lineSchema = z.object({
  type: z.enum(["user", "assistant", "tool_result", "system"]),
  subtype: word,
  timestamp: time,
  message: maybe(z.object({ parts: z.array(z.object({ functionCall: anything })) })),
  systemPayload: group({ customTitle: text, titleSource: word }),
});
const readLine = readerOf(lineSchema);

export const transcript: Transcript<unknown> = {
  read(value) {
    const line = readLine(value);
    if (!line) return null;
    const { subtype, timestamp: at } = line;
    const { customTitle, titleSource } = line.systemPayload;
    // The end of a background command wakes the agent, with no hook.
    if (subtype === "notification") return { at, facts: [{ kind: "worked" }] };
    const callsNoTool = line.message?.parts.every(({ functionCall }) => !functionCall);
    if (line.type === "assistant" && callsNoTool)
      return { at, facts: [{ kind: "ended", outcome: "done", certainty: "inferred" }] };
    if (subtype !== "custom_title") return { at, facts: [] };
    const typed = titleSource === "auto" ? undefined : customTitle;
    return { at, facts: [...titled(customTitle), named(typed)] };
  },
};
