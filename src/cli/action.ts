import { ask } from "../http/client.ts";
import type { Session, Snapshot } from "../sessions/session.ts";
import { formatPlace, formatSpan, plain } from "../sessions/words.ts";
import { UsageError } from "../system/errors.ts";
import type { Command } from "./command.ts";
import { durationArgument } from "./duration.ts";
import { jsonText } from "./json.ts";
import { sessionRoute } from "./session-route.ts";

const DONE: Record<string, string> = {
  unsnooze: "is no longer snoozed",
  mute: "is muted",
  unmute: "is no longer muted",
  rename: "is renamed",
  pin: "is pinned",
  unpin: "is no longer pinned",
};

/** The commands that do one thing to one session, and `dismiss --all`. */
const action: Command = async ({ name, args: [named = "", given], options }) => {
  if (options.all && named !== "") throw new UsageError("Give SESSION or --all, not both.");
  if (options.all) return dismissAll(Boolean(options.json));
  if (name === "snooze" && given !== undefined) durationArgument(given);
  const body = name === "rename" ? { name: given } : { for: given };
  const answer = await ask<{ session: Session | null }>("POST", sessionRoute(named, name), body);
  const { session } = answer;
  const sentence = session
    ? `${formatPlace(session)} ${outcomeOf(name, session)}.`
    : `${plain(named)} has left the list.`;
  console.log(options.json ? jsonText(answer) : sentence);
  return 0;
};

export default action;

async function dismissAll(asJson: boolean): Promise<number> {
  const answer = await ask<Snapshot & { dismissed: number }>("POST", "/v1/dismiss");
  const { dismissed, attention } = answer;
  const marked = `Marked ${dismissed} ${dismissed === 1 ? "session" : "sessions"} as seen.`;
  const still = `${attention} still ${attention === 1 ? "waits" : "wait"} for an answer.`;
  console.log(asJson ? jsonText(answer) : attention > 0 ? `${marked} ${still}` : marked);
  return 0;
}

function outcomeOf(name: string, session: Session): string {
  const { needsAttention, unread, muted, snoozedUntil } = session;
  switch (name) {
    case "dismiss":
      return needsAttention
        ? "is marked as seen. It counts until it is answered, snoozed or forgotten"
        : "is marked as seen";
    case "unread":
      if (unread || needsAttention) return "is marked as unread";
      return muted ? "is muted, and shows as unread once it is unmuted" : "has nothing to read";
    case "snooze": {
      const leftMs = snoozedUntil ? Date.parse(snoozedUntil) - Date.now() : 0;
      return `is snoozed for ${formatSpan(Math.ceil(leftMs / 1000) * 1000)}`;
    }
    default:
      return DONE[name] ?? "is changed";
  }
}
