import { join } from "node:path";
import { modifiedAt } from "../adopt.ts";
import type { AdapterContext, RunningAgent } from "../agent.ts";
import type { ExtraSource } from "../define-agent.ts";
import { processSubject } from "../process-subject.ts";
import { profileWatches } from "../profile-watches.ts";
import { isTrusted } from "./files.ts";
import type { KimiState } from "./transcript.ts";

/** Its log is written in bursts, and one search of the process table for each is enough. */
const SEARCH_PAUSE_MS = 2000;
/** The first search after Beckon's start is over by then. */
const FIRST_SEARCH_MS = 1000;

export function launches(context: AdapterContext): ExtraSource<KimiState> {
  let searchedAt = 0;
  const logIn = (profile: string): string => join(profile, "logs", "kimi-code.log");
  // No hook fires before the first prompt. A line in the log is the first sign of a launch.
  const watches = profileWatches(context, logIn, (profile) => {
    const writtenAt = modifiedAt(logIn(profile));
    if (writtenAt < Math.max(context.startedAt, searchedAt + SEARCH_PAUSE_MS)) return;
    searchedAt = writtenAt;
    markReady(context, context.running(true));
  });

  return {
    reconcile() {
      watches.reconcile();
      markReady(context, context.running());
    },
    stop: watches.stop,
  };
}

/** A process that began while Beckon watched, and has no session, waits for its first prompt. */
function markReady(context: AdapterContext, running: readonly RunningAgent[]): void {
  for (const { pid, start, cwd } of running) {
    const subject = processSubject(context, { pid, start });
    const row = context.rowOf(subject);
    const isNew = (row?.foundAt ?? context.now()) - context.startedAt > FIRST_SEARCH_MS;
    if (!isNew || row?.conversations.length) continue;
    // In any other folder a dialog comes first.
    if (cwd && isTrusted(context.profiles(), cwd))
      context.emit(subject, { at: context.now(), source: "process" }, [{ kind: "opened" }]);
  }
}
