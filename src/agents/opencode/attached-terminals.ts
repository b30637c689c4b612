// Under `serve` the plugin runs in the server, which does not say which terminal shows a session.
import { resolve } from "node:path";
import type { ProcessId } from "../../sessions/signal.ts";
import type { AdapterContext, RunningAgent } from "../agent.ts";
import type { ExtraSource } from "../define-agent.ts";
import type { FollowedConversation } from "../followed-conversation.ts";
import type { OpencodeState } from "./events.ts";

type Followed = FollowedConversation<OpencodeState>;

const PROMPT = "chat.message";
const LOCAL_PORT = /^attach .*?\bhttps?:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):(\d+)/;
const FOLDER = / --dir[ =](\S+)/;
const SESSION = / (?:-s|--session)[ =](\S+)/;

/** Binds a server's session, at each prompt, to the terminal that is attached to it. */
export function attachedTerminals(context: AdapterContext): ExtraSource<OpencodeState> {
  async function bind(followed: Followed, server: ProcessId): Promise<void> {
    const { conversation } = followed.subject;
    const terminal = await terminalOf(context, server, conversation, followed.cwd);
    if (!terminal) return;
    followed.subject = { ...followed.subject, process: terminal };
    followed.emit({ at: context.now(), source: "process" }, [{ kind: "opened" }]);
  }

  return {
    beforeFacts({ followed, event }, { server }) {
      const row = server && event === PROMPT ? context.rowOf(followed.subject) : undefined;
      // The row of a terminal that has left is over, and the session goes on in a new one.
      if (row?.death && row.process) {
        context.releaseRow(row.process);
        followed.subject = { ...followed.subject, process: null };
      }
      return true;
    },
    afterFacts({ followed, event }, { server }) {
      const needsTerminal = event === PROMPT && !context.rowOf(followed.subject)?.process;
      if (server && needsTerminal) context.inBackground(bind(followed, server));
    },
  };
}

/** The one terminal that can be showing the session. Null in doubt. */
async function terminalOf(
  context: AdapterContext,
  { pid }: ProcessId,
  session: string | null,
  folder: string | undefined,
): Promise<ProcessId | null> {
  context.running(true);
  const server = context.auxiliaries("server").find((each) => each.pid === pid);
  if (!server) return null;
  const attached: RunningAgent[] = [];
  for (const client of context.auxiliaries("utility")) {
    const port = Number(LOCAL_PORT.exec(client.args)?.[1]);
    // Under a launcher, only the outer of the two processes is the terminal's job.
    const isJob = port && context.terminalProcess(client.pid)?.pid === client.pid;
    if (isJob && (await context.holderOfPort(port, [server]))) attached.push(client);
  }
  const named = attached.filter(({ args }) => SESSION.exec(args)?.[1] === session);
  // The prompts of `web` and the like can come from elsewhere.
  const servesTerminals = /^serve( |$)/.test(server.args);
  const inFolder = attached.filter((each) => servesTerminals && folderOf(each, server) === folder);
  const [terminal, rival] = named.length > 0 ? named : inFolder;
  return terminal && !rival ? { pid: terminal.pid, start: terminal.start } : null;
}

function folderOf({ args, cwd }: RunningAgent, server: RunningAgent): string | null {
  const given = FOLDER.exec(args)?.[1];
  return given ? resolve(cwd ?? "", given) : server.cwd;
}
