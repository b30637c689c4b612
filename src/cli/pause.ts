import { ask } from "../http/client.ts";
import type { Snapshot } from "../sessions/session.ts";
import { formatSpan } from "../sessions/words.ts";
import type { Command } from "./command.ts";
import { durationArgument } from "./duration.ts";
import { jsonText } from "./json.ts";

/** pause and resume. */
const pause: Command = async ({ name, args: [given], options }) => {
  const length =
    given === undefined ? "until `beckon resume`" : `for ${formatSpan(durationArgument(given))}`;
  const { paused, pausedUntil } = await ask<Snapshot>("POST", `/v1/${name}`, { for: given });
  const words = paused ? `Notifications are held ${length}.` : "Notifications are no longer held.";
  console.log(options.json ? jsonText({ paused, pausedUntil }) : words);
  return 0;
};

export default pause;
