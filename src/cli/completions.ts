import { SETUPS } from "../agents/catalog.ts";
import { ask } from "../http/client.ts";
import { STATES } from "../sessions/session.ts";
import { inAnyCase } from "../system/any-case.ts";
import { UsageError } from "../system/errors.ts";
import type { Command, CommandSpec } from "./command.ts";
import { COMPLETERS, type Completion } from "./completers.ts";

const WORDS: Record<string, readonly string[]> = {
  AGENT: SETUPS.map(({ agent }) => agent),
  SHELL: Object.keys(COMPLETERS),
  STATE: STATES,
};

export const completionsOf =
  (commands: Record<string, CommandSpec>): Command =>
  async ({ args: [shell = ""] }) => {
    // The scripts call this at each Tab.
    if (shell === "sessions") return printSessions();
    const completer = COMPLETERS[inAnyCase(Object.keys(COMPLETERS), shell) ?? ""];
    if (!completer)
      throw new UsageError(`Unknown shell "${shell}". The shells are ${WORDS.SHELL?.join(", ")}.`);
    const offered = Object.entries(commands).filter(([, spec]) => !spec.internal);
    console.log(completer(offered.map(([name, spec]) => completionOf(name, spec))));
    return 0;
  };

function completionOf(name: string, { about, args = "", options = {} }: CommandSpec): Completion {
  const first = /[A-Z]+/.exec(args)?.[0] ?? "";
  const flags = Object.entries({ ...options, help: { about: "Show the help", choices: [] } });
  return {
    name,
    about,
    words: WORDS[first] ?? [],
    takesSession: first === "SESSION",
    flags: flags.map(([flag, option]) => ({
      flag,
      about: option.about,
      choices: option.choices ?? [],
    })),
  };
}

async function printSessions(): Promise<number> {
  const { sessions } = await ask<{ sessions: { number: number }[] }>("GET", "/v1/sessions").catch(
    () => ({ sessions: [] }),
  );
  for (const { number } of sessions) console.log(String(number));
  return 0;
}
