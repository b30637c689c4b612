import { ask } from "../http/client.ts";
import type { Session } from "../sessions/session.ts";
import { placeWords, spanWords } from "../sessions/words.ts";
import type { Command } from "./command.ts";
import { durationArgument } from "./duration.ts";
import { sessionRoute } from "./session-route.ts";

const DONE: Record<string, string> = {
  unsnooze: "is no longer snoozed",
  dismiss: "is marked as seen",
  mute: "is muted",
  unmute: "is no longer muted",
  rename: "is renamed",
  pin: "is pinned",
  unpin: "is no longer pinned",
};

/** snooze, unsnooze, dismiss, mute, unmute, rename, pin and unpin. */
const action: Command = async ({ name, args: [named = "", given], options }) => {
  if (name === "snooze" && given !== undefined) durationArgument(given);
  const body = name === "rename" ? { name: given } : { for: given };
  const answer = await ask<{ session: Session | null }>("POST", sessionRoute(named, name), body);
  console.log(options.json ? JSON.stringify(answer) : sentence(name, answer.session, named));
  return 0;
};

export default action;

function sentence(name: string, session: Session | null, named: string): string {
  if (!session) return `${named} has left the list.`;
  const left = session.snoozedUntil ? Date.parse(session.snoozedUntil) - Date.now() + 999 : 0;
  const still =
    name === "dismiss" && session.needsAttention
      ? " It counts until it is answered or snoozed."
      : "";
  return `${placeWords(session)} ${DONE[name] ?? `is snoozed for ${spanWords(left)}`}.${still}`;
}
