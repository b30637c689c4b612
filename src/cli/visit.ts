import { ask } from "../http/client.ts";
import type { Visit } from "../http/service.ts";
import { placeWords, plain } from "../sessions/words.ts";
import { Failure } from "../system/errors.ts";
import type { Command } from "./command.ts";
import { jsonText } from "./json.ts";
import { sessionRoute } from "./session-route.ts";

/** focus, next and previous. */
const visit: Command = async ({ name, args: [named = ""], options }) => {
  const route = name === "focus" ? sessionRoute(named, "focus") : `/v1/${name}`;
  const answer = await ask<Visit>("POST", route);
  const { session, reached } = answer;
  const where = plain(answer.where, 400);
  const remedy = answer.remedy ? plain(answer.remedy, 800) : undefined;
  if (options.json) console.log(jsonText(answer));
  if (session && reached === "nothing")
    throw new Failure(`Could not reach ${placeWords(session)}. It is in ${where}.`, remedy);
  if (options.json) return 0;
  const outcome = reached === "pane" ? where : `raised the window of ${where}`;
  console.log(session ? `${placeWords(session)}: ${outcome}` : "No agent needs attention.");
  if (remedy) console.error(remedy);
  return 0;
};

export default visit;
