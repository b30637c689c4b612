// Background jobs: `claude --bg`, and the left arrow. A daemon's worker runs each, and is its row.
// Terminals only show jobs: `claude attach ID`, `claude agents`, and one that has parked its own.
import type { ProcessId } from "../../sessions/signal.ts";
import type { AdapterContext } from "../agent.ts";
import { processSubject } from "../process-subject.ts";
import type { Entry } from "./status-entry.ts";
import type { StatusFile, StatusFiles } from "./status-files.ts";

/** How long a parked session keeps its row for the worker that is to take it over. */
const HAND_OVER_MS = 4000;

export function isSession({ spare, parkedJobId }: Entry): boolean {
  return !spare && !parkedJobId;
}

export class Jobs {
  constructor(
    private readonly context: AdapterContext,
    private readonly files: StatusFiles,
  ) {}

  /** Whether the process is a spare worker, or a terminal that only shows jobs. */
  holdsNoSession(process: ProcessId): boolean {
    const file = this.files.of(process);
    if (file) return !isSession(file.entry);
    return this.context.auxiliaries("utility").some(({ pid }) => pid === process.pid);
  }

  /** Removes the row of a process that holds no session, unless a worker is about to take it. */
  releaseRowOf({ process, entry: { parkedJobId }, writtenAt }: StatusFile): void {
    const workerExists = this.files.all().some(({ entry }) => entry.jobId === parkedJobId);
    const isJustParked = parkedJobId && this.context.now() - writtenAt < HAND_OVER_MS;
    if (!isJustParked || workerExists) this.context.releaseRow(process);
  }

  /** Gives a new job the row of the session that it continues, and says whether there is one. */
  takeOverParkedRow({ process, entry: { jobId } }: StatusFile): boolean {
    const parked = jobId && this.files.all().find(({ entry }) => entry.parkedJobId === jobId);
    if (parked) this.context.releaseRow(parked.process, process);
    return !!parked;
  }

  /** Tells which terminal shows a job. With `rescan`, it may be one that has just started. */
  findViewer({ process, entry }: StatusFile, rescan: boolean): void {
    const { context } = this;
    if (!entry.jobId) return;
    const subject = processSubject(context, process);
    const known = context.rowOf(subject)?.surroundings.viewer;
    if (known && this.lives(known) && !entry.unwatched) return;
    if (rescan && !entry.unwatched) context.running(true);
    const viewer = entry.unwatched ? undefined : this.viewerOf(entry.jobId);
    if (viewer) context.showIn(subject, { pid: viewer.pid, start: viewer.start });
    else if (known !== null) context.showIn(subject, null);
  }

  reconcile(): void {
    for (const file of this.files.all()) {
      if (isSession(file.entry)) this.findViewer(file, false);
      else this.releaseRowOf(file);
    }
  }

  private lives({ pid, start }: ProcessId): boolean {
    return this.context.identify(pid)?.start === start;
  }

  /** Any of these terminals can go on to any job, so one with no tie to it must be the only one. */
  private viewerOf(jobId: string): ProcessId | undefined {
    const commands = this.context.auxiliaries("utility");
    const attached = commands.find(({ args }) => {
      const typedId = /^attach (\w\S*)/.exec(args)?.[1];
      return typedId && (jobId.startsWith(typedId) || typedId.startsWith(jobId));
    });
    const parked = this.files
      .all()
      .filter(({ entry, process }) => entry.parkedJobId && this.lives(process));
    const origin = parked.find(({ entry }) => entry.parkedJobId === jobId)?.process;
    const [only, rival] = [
      ...parked.map(({ process }) => process),
      ...commands.filter(({ args }) => /^(agents|attach)( |$)/.test(args)),
    ];
    return attached ?? origin ?? (rival ? undefined : only);
  }
}
