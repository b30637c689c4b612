// An approval fires no hook and writes no line (0.72.0). Only the terminal's title changes.
import { currentOf } from "../../sessions/row.ts";
import type { Reason } from "../../sessions/session.ts";
import type { Fact, Subject } from "../../sessions/signal.ts";
import type { AdapterContext } from "../agent.ts";

/** The title follows the screen within about 0.4 s. Until well after that, it proves nothing. */
const TITLE_LAG_MS = 1500;
const SHELLS = /^(bash|sh|zsh|powershell|pwsh|cmd)(\.exe)?$/i;
const ASKING_TITLE = "Action Required";
const WORKING_MARK = "✦";
const WORKING_OR_READY = /^\s*[✦◇]/;

/** A request that may be open, and that no hook would have reported. */
export interface PossibleRequest {
  at: number;
  reason: Reason;
  /** One reading of the title settles it. */
  once?: boolean;
}

export interface TitledSession {
  subject: Subject;
  memory: { possibleRequest?: PossibleRequest | undefined };
}

/** Returns what to call every half second with the sessions that may be blocked. */
export function titleWatch(context: AdapterContext): (sessions: Iterable<TitledSession>) => void {
  const beingRead = new Set<number>();

  return (sessions) => {
    for (const session of sessions) {
      const { subject, memory } = session;
      const row = subject.process && subject.host === null ? context.rowOf(subject) : undefined;
      const pid = row?.process?.pid;
      if (!row || !pid || row.death || beingRead.has(pid)) continue;
      const mayBeBlocked =
        memory.possibleRequest ||
        row.shown.state === "blocked" ||
        row.conversations.some(({ evidence }) => evidence.reading);
      if (!mayBeBlocked) continue;
      beingRead.add(pid);
      context.inBackground(readTitle(context, session).finally(() => beingRead.delete(pid)));
    }
  };
}

/** The processes with no known conversation. Each may have been asking before it was found. */
export function processesWithoutConversation(
  context: AdapterContext,
  known: readonly TitledSession[],
): TitledSession[] {
  return context.running().flatMap(({ pid, start }): TitledSession[] => {
    const subject = {
      agent: context.agent,
      host: null,
      conversation: null,
      process: { pid, start },
    };
    const row = context.rowOf(subject);
    if (!row || row.conversations.some(({ id }) => id !== null)) return [];
    const ranBeforeBeckon = row.foundAt - context.startedAt < 1000;
    const at = ranBeforeBeckon ? context.startedAt : row.foundAt;
    const before = known.find((other) => other.subject.process?.pid === pid);
    return [
      before ?? { subject, memory: { possibleRequest: { at, reason: "permission", once: true } } },
    ];
  });
}

async function readTitle(
  context: AdapterContext,
  { subject, memory }: TitledSession,
): Promise<void> {
  const at = context.now();
  const title = subject.process && (await context.title(subject.process));
  const row = context.rowOf(subject);
  if (!row?.process) return;
  const conversation =
    subject.conversation === null
      ? currentOf(row)
      : row.conversations.find(({ id }) => id === subject.conversation);
  const confirmed = conversation?.evidence.reading;
  const blocked = row.shown.state === "blocked";
  const emit = (fact: Fact, when = at): void =>
    context.emit(subject, { at: when, source: "title" }, [fact]);
  const { possibleRequest: possible } = memory;
  if (possible?.once || title === null) memory.possibleRequest = undefined;

  if (title?.includes(ASKING_TITLE)) {
    if (confirmed) return;
    if (blocked) return emit({ kind: "status", status: { is: "waiting", reason: "permission" } });
    if (!possible) return;
    // A command that is silent for 30 s gets this title too.
    const runsCommand = context.childrenOf(row.process).some((name) => SHELLS.test(name));
    if (runsCommand) memory.possibleRequest = undefined;
    else emit({ kind: "status", status: { is: "waiting", reason: possible.reason } }, possible.at);
    return;
  }

  const titleIsCurrent = confirmed || at - row.shown.since > TITLE_LAG_MS;
  const wasAnswered = titleIsCurrent && WORKING_OR_READY.test(title ?? "");
  if (confirmed) emit({ kind: "status", status: null });
  if (wasAnswered && blocked) emit({ kind: "answered" });
  // With no conversation, the title is all that will ever be known of the session.
  if (confirmed && conversation.id === null)
    emit({ kind: title?.includes(WORKING_MARK) ? "worked" : "lost" });
}
