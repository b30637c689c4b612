import { ask } from "../http/client.ts";
import type { Explanation } from "../sessions/explain.ts";
import { placeWords, plain, spanWords, stateWords } from "../sessions/words.ts";
import type { Command } from "./command.ts";
import { jsonText } from "./json.ts";
import { sessionRoute } from "./session-route.ts";
import { table } from "./table.ts";

const explain: Command = async ({ args: [named = ""], options }) => {
  const answer = await ask<Explanation>("GET", sessionRoute(named, "explain"));
  console.log(options.json ? jsonText(answer) : inWords(answer));
  return 0;
};

export default explain;

function inWords({ session, rule, evidence }: Explanation): string {
  const rows = evidence.map(({ source, ageMs, what, conversation }) => [
    `  ${spanWords(ageMs)} ago`,
    source,
    what,
    conversation === null || conversation === session.sessionId
      ? ""
      : `in conversation ${plain(conversation, 14)}`,
  ]);
  const age = spanWords(Date.now() - Date.parse(session.since));
  const state = session.inferred ? `${session.state} (inferred)` : session.state;
  return [
    [placeWords(session), session.agentLabel, stateWords(session), age].join(" · "),
    `State: ${state}, ${session.needsAttention ? "counted" : "not counted"}`,
    `Rule: ${rule}`,
    "Evidence:",
    table(rows),
  ].join("\n");
}
