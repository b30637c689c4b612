import { ask } from "../http/client.ts";
import type { Snapshot } from "../sessions/session.ts";
import { Failure, UsageError } from "../system/errors.ts";
import type { Command } from "./command.ts";
import { choicesOf, lineOf } from "./pick/choices.ts";
import { pickInTerminal } from "./pick/picker.ts";
import { previewOf } from "./pick/preview.ts";
import { sessionRoute } from "./session-route.ts";
import { go } from "./visit.ts";

/**
 * With no terminal it prints a line for each session, and given such a line it goes there and
 * prints nothing. That is all that rofi's script mode asks for, and it suits a pipe too.
 */
const pick: Command = async ({ args: [given], options }) => {
  const snapshot = await ask<Snapshot>("GET", "/v1/sessions");
  const chosen = given === "-" ? await Bun.stdin.text() : given;
  // A menu that was closed with no choice prints nothing.
  if (chosen?.trim() === "") return 0;
  const named = chosen && (/^\W*(\d{3}) /u.exec(chosen)?.[1] ?? chosen.trim());

  if (options.preview) {
    if (!named) throw new UsageError("--preview needs a line of the list");
    const session = snapshot.sessions.find(({ number }) => number === Number(named));
    if (!session) throw new Failure("That session has ended.");
    console.log((await previewOf(session)).join("\n"));
    return 0;
  }
  const isInteractive = process.stdin.isTTY && process.stdout.isTTY && !options.list;
  if (!named && !isInteractive) {
    for (const session of choicesOf(snapshot, "")) console.log(lineOf(session, Date.now()));
    return 0;
  }
  const target = named || (await pickInTerminal(snapshot))?.id;
  const remedy = target && (await go(sessionRoute(target, "focus"))).remedy;
  if (remedy) console.error(remedy);
  return 0;
};

export default pick;
