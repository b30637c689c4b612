// An approval fires no hook and writes no line (0.72.0). Only the terminal's title changes.
import { currentOf } from "../../sessions/row.ts";
import type { Reason } from "../../sessions/session.ts";
import type { Fact, Subject } from "../../sessions/signal.ts";
import type { AdapterContext } from "../agent.ts";

/** The title follows the screen within about 0.4 s. Until well after that, an old title proves nothing. */
const TITLE_LAG_MS = 1500;
const SHELLS = /^(bash|sh|zsh|powershell|pwsh|cmd)(\.exe)?$/i;

export interface Titled {
  subject: Subject;
  /** `unheard` is a request that may be open, and that no hook would have told of. With `once`, one reading settles it. */
  memory: { unheard?: { at: number; reason: Reason; once?: boolean } | undefined };
}

/** Returns what to call every half second with the sessions that may be blocked. */
export function titleWatch(context: AdapterContext): (sessions: Iterable<Titled>) => void {
  const reading = new Set<number>();

  async function read({ subject, memory }: Titled): Promise<void> {
    const at = context.now();
    const title = subject.process && (await context.title(subject.process));
    const row = context.rowOf(subject);
    if (!row?.process) return;
    const conversation =
      subject.conversation === null
        ? currentOf(row)
        : row.conversations.find(({ id }) => id === subject.conversation);
    const confirmed = conversation?.evidence.reading;
    const emit = (fact: Fact, when = at): void =>
      context.emit(subject, { at: when, source: "title" }, [fact]);
    const { unheard } = memory;
    if (unheard?.once || title === null) memory.unheard = undefined;
    if (title?.includes("Action Required")) {
      if (confirmed) return;
      if (row.shown.state === "blocked")
        emit({ kind: "status", status: { is: "waiting", reason: "permission" } });
      // A command that is silent for 30 s gets this title too.
      else if (unheard && context.childrenOf(row.process).some((name) => SHELLS.test(name)))
        memory.unheard = undefined;
      else if (unheard)
        emit({ kind: "status", status: { is: "waiting", reason: unheard.reason } }, unheard.at);
      return;
    }
    const movedOn =
      /^\s*[✦◇]/.test(title ?? "") && (confirmed || at - row.shown.since > TITLE_LAG_MS);
    if (confirmed) emit({ kind: "status", status: null });
    if (movedOn && row.shown.state === "blocked") emit({ kind: "answered" });
    if (confirmed && conversation.id === null)
      emit({ kind: title?.includes("✦") ? "worked" : "lost" });
  }

  return (sessions) => {
    for (const session of sessions) {
      const { subject, memory } = session;
      const row = subject.process && subject.host === null ? context.rowOf(subject) : undefined;
      const pid = row?.process?.pid;
      if (!row || !pid || row.death || reading.has(pid)) continue;
      if (
        !memory.unheard &&
        row.shown.state !== "blocked" &&
        !row.conversations.some(({ evidence }) => evidence.reading)
      )
        continue;
      reading.add(pid);
      context.spawn(read(session).finally(() => reading.delete(pid)));
    }
  };
}

/** The processes that no conversation is known of. Each may have been asking since before Beckon found it. */
export function strangersAmong(context: AdapterContext, known: readonly Titled[]): Titled[] {
  return context.running().flatMap(({ pid, start }): Titled[] => {
    const subject = {
      agent: context.agent,
      host: null,
      conversation: null,
      process: { pid, start },
    };
    const row = context.rowOf(subject);
    if (!row || row.conversations.some(({ id }) => id !== null)) return [];
    const at = row.foundAt - context.startedAt < 1000 ? context.startedAt : row.foundAt;
    const before = known.find((other) => other.subject.process?.pid === pid);
    return [before ?? { subject, memory: { unheard: { at, reason: "permission", once: true } } }];
  });
}
