// Under the shared server, a hook's ancestry and variables are those of whichever terminal came first.
import type { ProcessId } from "../../sessions/signal.ts";
import type { AdapterContext, RunningAgent } from "../agent.ts";

/** Started so, Codex runs its own turns (0.177.3). */
export const STANDALONE = /(^| )(--no-daemon|-c|--config)([ =]|$)|^(exec|e|review)( |$)/;

export interface Clues {
  id: string;
  cwd: string | undefined;
  name: string | undefined;
  /** A terminal has just started or resumed the thread, so it has one. */
  joined: boolean;
  port(): Promise<number | undefined>;
}

/** The terminal UI that shows a thread of the shared server. Null rather than a guess. */
export async function terminalOf(
  context: AdapterContext,
  thread: Clues,
): Promise<ProcessId | null> {
  const all = context.running(true).filter(({ args }) => !STANDALONE.test(args));
  const here = all.filter(({ cwd }) => cwd === thread.cwd);
  const found =
    (thread.joined && all.length === 1 && only(here)) ||
    (all.length > 0 && (await search(context, thread, all, here)));
  return found ? { pid: found.pid, start: found.start } : null;
}

/** The terminal UI in a folder, for a hook that came while the server's feed is silent. */
export function onlyTerminalIn(context: AdapterContext, cwd: string | undefined): ProcessId | null {
  const found = only(
    context.running().filter((running) => running.cwd === cwd && !STANDALONE.test(running.args)),
  );
  return found ? { pid: found.pid, start: found.start } : null;
}

async function search(
  context: AdapterContext,
  thread: Clues,
  all: RunningAgent[],
  here: RunningAgent[],
): Promise<RunningAgent | undefined> {
  const port = await thread.port();
  // A thread that was resumed in mid-turn keeps the port of its dead terminal.
  const holder = port && (await context.holderOfPort(port, all));
  if (holder) return holder;
  const free = here.filter(
    (process) =>
      !context.rowOf({ agent: context.agent, host: null, conversation: null, process })?.shown
        .conversation,
  );
  const named = only(all.filter(({ args }) => args.includes(thread.id)));
  if (named || (thread.joined && only(free))) return named ?? only(free);
  const titles = await Promise.all(here.map((process) => context.title(process)));
  const showsIt = (title: string | null = null) =>
    title?.includes(thread.id.slice(0, 29)) || (thread.name && title?.includes(`${thread.name} |`));
  return (
    only(here.filter((_, index) => showsIt(titles[index]))) ??
    (thread.joined ? only(here) : undefined)
  );
}

function only<T>(items: readonly T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}
