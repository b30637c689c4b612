// An approval fires no hook and writes no line (0.72.0). Only the terminal's title changes.
import type { Fact, Subject } from "../../sessions/signal.ts";
import type { Host } from "../agent.ts";

/** The title follows the screen within about 0.4 s. Until well after that, an old title proves nothing. */
const TITLE_LAG_MS = 1500;

/** Returns what to call every half second with the sessions that may be blocked. */
export function titleWatch(host: Host): (sessions: Iterable<{ subject: Subject }>) => void {
  const reading = new Set<number>();

  async function read(subject: Subject): Promise<void> {
    const at = host.now();
    const title = subject.process && (await host.title(subject.process));
    const row = host.rowOf(subject);
    const evidence = row?.conversations.find(({ id }) => id === subject.conversation)?.evidence;
    if (!row || !evidence) return;
    const emit = (...facts: Fact[]): void => host.emit(subject, { at, source: "title" }, facts);
    if (title?.includes("Action Required")) {
      // A command that is silent for 30 s gets this title too, so it only ever confirms a request.
      if (!evidence.reading && row.shown.state === "blocked")
        emit({ kind: "status", status: { is: "waiting", reason: "permission" } });
      return;
    }
    const movedOn = /^\s*[✦◇]/.test(title ?? "") && (evidence.reading || at - row.shown.since > TITLE_LAG_MS);
    if (evidence.reading) emit({ kind: "status", status: null });
    if (movedOn) emit({ kind: "answered" });
  }

  return (sessions) => {
    for (const { subject } of sessions) {
      const row = subject.process && subject.host === null ? host.rowOf(subject) : undefined;
      const pid = row?.process?.pid;
      if (!row || !pid || row.death || reading.has(pid)) continue;
      if (row.shown.state !== "blocked" && !row.conversations.some(({ evidence }) => evidence.reading)) continue;
      reading.add(pid);
      host.spawn(read(subject).finally(() => reading.delete(pid)));
    }
  };
}
