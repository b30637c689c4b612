// Each loaded thread has an empty lock file, from launch on. For a Codex with no shared server,
// that file is the first sign of life.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { State } from "../../sessions/session.ts";
import { codeOf } from "../../system/errors.ts";
import type { AdapterContext } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import { LONG_AGO } from "../followed-conversation.ts";
import { STANDALONE } from "./binding.ts";
import { editorsServers } from "./editors.ts";
import type { CodexState } from "./memory.ts";
import { findRollout } from "./rollout.ts";

const BETWEEN_TURNS: readonly State[] = ["done", "interrupted", "errored"];

export const locksIn = (profile: string): string => join(profile, "thread-writer-locks");

export class Locks {
  private readonly threadsByProfile = new Map<string, string[]>();

  constructor(
    private readonly context: AdapterContext,
    private readonly conversations: Conversations<CodexState>,
  ) {}

  /** Returns the loaded threads. `isServed` tells those that the shared server holds. */
  read(profile: string, isServed: (thread: string) => boolean): string[] {
    const { conversations } = this;
    const before = this.threadsByProfile.get(profile);
    // A folder that cannot be read just now has not lost its locks.
    const threads = threadsIn(locksIn(profile)) ?? before ?? [];
    this.threadsByProfile.set(profile, threads);

    const stamp = { at: this.context.now(), source: "status" } as const;
    for (const gone of before?.filter((thread) => !threads.includes(thread)) ?? [])
      conversations.find(gone)?.emit(stamp, [{ kind: "closed", leaving: false }]);

    const isNew = (thread: string): boolean =>
      !before?.includes(thread) && !isServed(thread) && !conversations.isOpen(thread);
    // Ids sort by age, and the threads that review requests come after the user's.
    const [oldest, ...others] = threads.filter(isNew).sort();
    // Of several locks that were there before Beckon, none can be told from a stale one.
    if (oldest && (before || others.length === 0))
      this.bindToProcess(oldest, before ? stamp.at : LONG_AGO, threads.some(isServed));

    for (const thread of threads) {
      const followed = conversations.find(thread);
      if (followed && !followed.hasTranscript)
        followed.followTranscript(findRollout(profile, thread));
    }
    return threads;
  }

  /** Gives a new thread to the Codex that runs its own turns, if only one can have opened it. */
  private bindToProcess(conversation: string, at: number, serverRuns: boolean): void {
    const { context } = this;
    const running = context.running(true);
    const anyServerRuns = serverRuns || editorsServers(context).length > 0;
    const isOnlyCodex = running.length === 1 && !anyServerRuns;
    const [subject, rival] = running
      .filter(({ args }) => STANDALONE.test(args))
      .map(({ pid, start }) => ({
        agent: context.agent,
        host: null,
        conversation,
        process: { pid, start },
      }))
      .filter((candidate) => {
        const state = context.rowOf(candidate)?.shown.state ?? "unknown";
        // Between turns, a new thread of the only Codex is a /clear. In a turn it is a subagent.
        return state === "unknown" || (isOnlyCodex && BETWEEN_TURNS.includes(state));
      });
    if (subject && !rival)
      this.conversations.get(subject).emit({ at, source: "status" }, [{ kind: "opened" }]);
  }
}

function threadsIn(folder: string): string[] | undefined {
  try {
    return readdirSync(folder).flatMap((name) => /^([\w-]+)\.lock$/.exec(name)?.[1] ?? []);
  } catch (error) {
    return codeOf(error) === "ENOENT" ? [] : undefined;
  }
}
