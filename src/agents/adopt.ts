import { statSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../system/files.ts";
import type { AdapterContext } from "./agent.ts";
import type { Tracker } from "./tracker.ts";

export interface TranscriptPlaces {
  /** Where a profile keeps the transcripts of one project. Their names sort by age. */
  folder(profile: string, cwd: string): string | undefined;
  idOf(path: string): string | undefined;
}

/** The process may have run for one pass over the process table before it was found. */
const FOUND_LATE_MS = 6000;

/** Gives a process that no hook reports on the transcript that grows in its project, unless another could be its writer. */
export function adoptTranscripts<Memory>(
  context: AdapterContext,
  tracker: Tracker<Memory>,
  places: TranscriptPlaces,
): void {
  const running = context.running();
  for (const { pid, start, cwd } of running) {
    if (cwd === null || running.some((other) => other.pid !== pid && other.cwd === cwd)) continue;
    const subject = {
      agent: context.agent,
      host: null,
      conversation: null,
      process: { pid, start },
      sole: true,
    };
    const row = context.rowOf(subject);
    if (!row || row.conversations.some(({ evidence }) => evidence.reportedAt !== null)) continue;
    const since = row.foundAt - FOUND_LATE_MS;
    const folders = context.profiles().flatMap((profile) => places.folder(profile, cwd) ?? []);
    const path = folders
      .flatMap(newestIn)
      .find((file) => (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > since);
    const conversation = path && places.idOf(path);
    if (!conversation || tracker.holds(conversation)) continue;
    const tracked = tracker.get({ ...subject, conversation });
    tracked.emit({ at: since, source: "transcript" }, [{ kind: "opened" }]);
    tracked.follow(path);
  }
}

function newestIn(folder: string): string[] {
  const names = listFolder(folder).filter((name) => name.endsWith(".jsonl"));
  return names
    .sort()
    .slice(-3)
    .reverse()
    .map((name) => join(folder, name));
}
