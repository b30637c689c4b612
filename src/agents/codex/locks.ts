// Each loaded thread has an empty lock file, from launch on. For a Codex with no shared server it is the first sign of life.
import { join } from "node:path";
import { listFolder } from "../../system/files.ts";
import type { AdapterContext } from "../agent.ts";
import type { Tracker } from "../tracker.ts";
import { STANDALONE } from "./binding.ts";
import { findRollout, type Memory } from "./rollout.ts";

export const locksIn = (profile: string): string => join(profile, "thread-writer-locks");

export class Locks {
  private readonly held = new Map<string, string[]>();

  constructor(
    private readonly context: AdapterContext,
    private readonly tracker: Tracker<Memory>,
  ) {}

  /** Returns whether any thread is loaded. `served` tells those that the shared server holds. */
  read(profile: string, served: (thread: string) => boolean): boolean {
    const before = this.held.get(profile);
    const threads = listFolder(locksIn(profile)).flatMap(
      (name) => /^([\w-]+)\.lock$/.exec(name)?.[1] ?? [],
    );
    this.held.set(profile, threads);
    const stamp = { at: this.context.now(), source: "status" } as const;
    for (const gone of before?.filter((thread) => !threads.includes(thread)) ?? []) {
      this.tracker.known(gone)?.emit(stamp, [{ kind: "closed", leaving: false }]);
    }
    // Ids sort by age, and the threads that review requests come after the user's.
    const fresh = threads
      .filter(
        (thread) => !before?.includes(thread) && !served(thread) && !this.tracker.holds(thread),
      )
      .sort();
    if (fresh[0] && (before || fresh.length === 1))
      this.claim(fresh[0], before ? stamp.at : 1, threads.some(served));
    for (const thread of threads) {
      const tracked = this.tracker.known(thread);
      if (tracked && !tracked.following) tracked.follow(findRollout(profile, thread));
    }
    return threads.length > 0;
  }

  private claim(conversation: string, at: number, serverRuns: boolean): void {
    const running = this.context.running(true);
    const subjects = running.flatMap(({ pid, start, args }) =>
      STANDALONE.test(args)
        ? { agent: this.context.agent, host: null, conversation, process: { pid, start } }
        : [],
    );
    // Between turns, a new thread of the only Codex is a /clear. In a turn it would be a subagent.
    const states =
      running.length === 1 && !serverRuns
        ? ["unknown", "done", "interrupted", "errored"]
        : ["unknown"];
    const [subject, rival] = subjects.filter((each) =>
      states.includes(this.context.rowOf(each)?.shown.state ?? "unknown"),
    );
    if (subject && !rival)
      this.tracker.get(subject).emit({ at, source: "status" }, [{ kind: "opened" }]);
  }
}
