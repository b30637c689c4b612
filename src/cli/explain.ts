import { ask } from "../http/client.ts";
import type { Explanation } from "../sessions/explain.ts";
import { formatPlace, formatSpan, formatState, plain } from "../sessions/words.ts";
import type { Command } from "./command.ts";
import { jsonText } from "./json.ts";
import { sessionRoute } from "./session-route.ts";
import { table } from "./table.ts";

const explain: Command = async ({ args: [named = ""], options }) => {
  const answer = await ask<Explanation>("GET", sessionRoute(named, "explain"));
  console.log(options.json ? jsonText(answer) : formatExplanation(answer));
  return 0;
};

export default explain;

function formatExplanation({ session, rule, evidence }: Explanation): string {
  const rows = evidence.map(({ source, ageMs, what, conversation }) => [
    `  ${formatSpan(ageMs)} ago`,
    source,
    what,
    conversation === null || conversation === session.sessionId
      ? ""
      : `in conversation ${plain(conversation, 14)}`,
  ]);
  const age = formatSpan(Date.now() - Date.parse(session.since));
  const state = session.inferred ? `${session.state} (inferred)` : session.state;
  return [
    [formatPlace(session), session.agentLabel, formatState(session), age].join(" · "),
    `State: ${state}, ${session.needsAttention ? "counted" : "not counted"}`,
    `Rule: ${rule}`,
    "Evidence:",
    table(rows),
  ].join("\n");
}
