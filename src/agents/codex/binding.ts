// Which terminal shows a thread of the shared server. Hooks cannot tell: their ancestry and their
// variables are those of whichever terminal started the server.
import type { ProcessId } from "../../sessions/signal.ts";
import type { AdapterContext, RunningAgent } from "../agent.ts";
import { processSubject } from "../process-subject.ts";

/** Started so, Codex runs its own turns (0.177.3). */
export const STANDALONE = /(^| )(--no-daemon|-c|--config)([ =]|$)|^(exec|e|review)( |$)/;

/** A terminal's title can hold so many characters of the thread's id. */
const ID_IN_TITLE = 29;

export interface ThreadClues {
  id: string;
  cwd: string | undefined;
  name: string | undefined;
  /** A terminal has just started or resumed the thread, so it has one. */
  justOpened: boolean;
  /** The port on which the thread's terminal UI listens. */
  port(): Promise<number | undefined>;
}

/** The terminal UI that shows a thread, by the cheapest clue that decides. Null in doubt. */
export async function terminalOf(
  context: AdapterContext,
  thread: ThreadClues,
): Promise<ProcessId | null> {
  const all = context.running(true).filter(usesServer);
  if (all.length === 0) return null;
  const inFolder = all.filter(({ cwd }) => cwd === thread.cwd);
  if (thread.justOpened && all.length === 1 && inFolder.length === 1) return idOf(inFolder[0]);

  // A thread that was resumed in mid-turn keeps the port of its dead terminal.
  const port = await thread.port();
  const found =
    (port ? await context.holderOfPort(port, all) : undefined) ??
    only(all.filter(({ args }) => args.includes(thread.id))) ??
    (thread.justOpened ? only(inFolder.filter((each) => isUnbound(context, each))) : undefined) ??
    (await withTitleOf(thread, inFolder, context)) ??
    (thread.justOpened ? (only(inFolder) ?? onlyWithNoFolder(context, all)) : undefined);
  return idOf(found);
}

/** The terminal UI in a folder, for a hook that came while the server's feed is silent. */
export function onlyTerminalIn(context: AdapterContext, cwd: string | undefined): ProcessId | null {
  const all = context.running().filter(usesServer);
  const inFolder = all.filter((each) => each.cwd === cwd);
  return idOf(inFolder.length > 0 ? only(inFolder) : onlyWithNoFolder(context, all));
}

/** Where folders cannot be read, the one terminal that has no thread yet. */
function onlyWithNoFolder(context: AdapterContext, all: readonly RunningAgent[]) {
  return only(all.filter((each) => each.cwd === null && isUnbound(context, each)));
}

function usesServer({ args }: RunningAgent): boolean {
  return !STANDALONE.test(args);
}

function isUnbound(context: AdapterContext, process: ProcessId): boolean {
  const row = context.rowOf(processSubject(context, process));
  return !row?.shown.conversation;
}

async function withTitleOf(
  { id, name }: ThreadClues,
  terminals: readonly RunningAgent[],
  context: AdapterContext,
): Promise<RunningAgent | undefined> {
  const marks = [id.slice(0, ID_IN_TITLE), ...(name ? [`${name} |`] : [])];
  const titles = await Promise.all(terminals.map((process) => context.title(process)));
  return only(terminals.filter((_, index) => marks.some((mark) => titles[index]?.includes(mark))));
}

function only<T>(items: readonly T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

function idOf(process: ProcessId | undefined): ProcessId | null {
  return process ? { pid: process.pid, start: process.start } : null;
}
