import { statSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../system/files.ts";
import type { AdapterContext } from "./agent.ts";
import type { Conversations } from "./conversations.ts";
import type { NewSource } from "./define-agent.ts";
import { processSubject } from "./process-subject.ts";

export interface TranscriptPlaces {
  /** The transcripts of one project that may be in use. */
  candidates(profile: string, cwd: string): string[];
  idOf(path: string): string | undefined;
}

/** The process may have run for one pass over the process table before it was found. */
const FOUND_LATE_MS = 6000;

/**
 * Follows the transcript of each agent that no hook reports on: the one that grows in its project.
 * Two agents in one folder get none, since either could be its writer.
 */
export function adoptedTranscripts<Memory>(places: TranscriptPlaces): NewSource<Memory> {
  return (context, conversations) => ({ reconcile: () => adopt(context, conversations, places) });
}

function adopt<Memory>(
  context: AdapterContext,
  conversations: Conversations<Memory>,
  places: TranscriptPlaces,
): void {
  const running = context.running();
  for (const { pid, start, cwd } of running) {
    const sharesFolder = running.some((other) => other.pid !== pid && other.cwd === cwd);
    if (cwd === null || sharesFolder) continue;
    const subject = processSubject(context, { pid, start });
    const row = context.rowOf(subject);
    const hasHooks = row?.conversations.some(({ evidence }) => evidence.reportedAt !== null);
    if (!row || hasHooks) continue;
    const since = row.foundAt - FOUND_LATE_MS;
    const path = context
      .profiles()
      .flatMap((profile) => places.candidates(profile, cwd))
      .filter((file) => modifiedAt(file) > since)
      .toSorted((a, b) => modifiedAt(b) - modifiedAt(a))[0];
    const conversation = path && places.idOf(path);
    if (!conversation || conversations.isOpen(conversation)) continue;
    const followed = conversations.get({ ...subject, conversation, sole: true });
    followed.emit({ at: since, source: "transcript" }, [{ kind: "opened" }]);
    followed.followTranscript(path);
  }
}

export function modifiedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** The last few transcripts of a folder in which names sort by age. */
export function newestIn(folder: string): string[] {
  const names = listFolder(folder).filter((name) => name.endsWith(".jsonl"));
  return names
    .sort()
    .slice(-3)
    .map((name) => join(folder, name));
}
