import { ask } from "../http/client.ts";
import type { Visit } from "../http/service.ts";
import { formatPlace, plain } from "../sessions/words.ts";
import { Failure } from "../system/errors.ts";
import type { Command } from "./command.ts";
import { jsonText } from "./json.ts";
import { sessionRoute } from "./session-route.ts";

/** focus, next, previous and back. */
const visit: Command = async ({ name, args: [named = ""], options }) => {
  const route = name === "focus" ? sessionRoute(named, "focus") : `/v1/${name}`;
  const { session, reached, where, remedy } = await go(route, options.json === true);
  if (options.json) return 0;
  if (name === "back")
    console.log(where ? `Back in ${where}` : "There is no jump to go back from.");
  else if (!session) console.log("No agent needs attention.");
  else
    console.log(
      `${formatPlace(session)}: ${reached === "pane" ? "" : "raised the window of "}${where}`,
    );
  if (remedy) console.error(remedy);
  return 0;
};

export default visit;

/**
 * Asks the watcher for a jump. Throws a Failure if it had somewhere to go and did not get there.
 */
export async function go(route: string, printJson = false): Promise<Visit> {
  const answer = await ask<Visit>("POST", route);
  if (printJson) console.log(jsonText(answer));
  const where = plain(answer.where, 400);
  const remedy = answer.remedy && plain(answer.remedy, 800);
  if (answer.reached !== "nothing" || !(answer.session || where))
    return { ...answer, where, remedy };
  const cause = answer.session
    ? `Could not reach ${formatPlace(answer.session)}. It is in ${where}.`
    : `Could not go back to ${where}.`;
  throw new Failure(cause, remedy ?? undefined);
}
