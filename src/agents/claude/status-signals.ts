// Turns the changes of the status files into signals.
import { existsSync } from "node:fs";
import type { Evidence } from "../../sessions/evidence.ts";
import type { Fact, ProcessId, Subject } from "../../sessions/signal.ts";
import type { AdapterContext } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import { named, titled } from "../facts.ts";
import { type FollowedConversation, LONG_AGO } from "../followed-conversation.ts";
import { isSession, Jobs } from "./jobs.ts";
import type { ClaudeState } from "./memory.ts";
import { reopening } from "./reopen.ts";
import {
  type Entry,
  isScriptsEntrypoint,
  statusOf,
  transcriptOf,
  typedNameOf,
} from "./status-entry.ts";
import { type StatusFile, StatusFiles, type StatusListener } from "./status-files.ts";

/** A clean exit removes the file just before the process ends. A kill leaves it. */
const GOODBYE_MS = 10_000;
/** A status follows the hook of the same change within this time. */
const STATUS_LAG_MS = 500;
const UNNAMED_COMMAND = { id: "shell", kind: "command" } as const;

export class StatusSignals implements StatusListener {
  readonly files: StatusFiles;
  readonly jobs: Jobs;
  private removals: { pid: number; at: number }[] = [];

  constructor(
    private readonly context: AdapterContext,
    private readonly conversations: Conversations<ClaudeState>,
  ) {
    this.files = new StatusFiles(context, this);
    this.jobs = new Jobs(context, this.files);
  }

  changed(file: StatusFile, earlier: StatusFile | undefined): void {
    const before = earlier && isSession(earlier.entry) ? earlier.entry : undefined;
    if (isSession(file.entry)) this.updateSession(file, before);
    else this.jobs.releaseRowOf(file);
  }

  private updateSession(file: StatusFile, before: Entry | undefined): void {
    const { context } = this;
    const { entry, profile } = file;
    const inheritsRow = !before && this.jobs.takeOverParkedRow(file);
    const followed = this.conversations.get(this.subjectOf(file, entry.sessionId));
    followed.startedIn(entry.cwd);

    const isNew = before?.sessionId !== entry.sessionId;
    if (isNew) this.open(followed, file, !!before, inheritsRow);
    const transcript = (): string | undefined => transcriptOf(profile, entry);
    // The folder changes with a worktree, and not with `cd`.
    const hasMoved = entry.cwd !== (isNew ? followed.cwd : before.cwd);
    // A move while Beckon was stopped has taken the stored transcript away.
    const isTranscriptGone = isNew && !existsSync(followed.transcriptPath ?? "");
    if (hasMoved || isTranscriptGone) followed.movedTo(entry.cwd, transcript());
    // The status will tell of a block or an end. Until then the transcript, which grows at every
    // step, has nothing urgent.
    followed.setPolled(statusOf(entry)?.is === "busy");
    if (!followed.hasTranscript) followed.followTranscript(transcript());
    followed.catchUp();

    const stamp = { at: entry.statusUpdatedAt ?? file.writtenAt, source: "status" } as const;
    const hasNewStatus = (["status", "waitingFor", "statusUpdatedAt"] as const).some(
      (field) => entry[field] !== before?.[field],
    );
    // The file may still name the conversation from before a /clear. Its status is that of the
    // conversation on screen.
    const isCurrent = before || !isOutdated(stamp.at, followed.evidence);
    if ((isNew || hasNewStatus) && isCurrent) {
      if (isMenuAfterEscape(entry, before, followed.evidence))
        followed.emit(stamp, [{ kind: "ended", outcome: "interrupted", ifOpen: true }]);
      context.emit(this.subjectOf(file), stamp, statusFacts(file));
    }
    const hasTitle = entry.nameSource === "user" || entry.nameSource === "auto";
    followed.emit(stamp, [named(typedNameOf(entry)), ...(hasTitle ? titled(entry.name) : [])]);
    this.jobs.findViewer(file, true);
  }

  /** A living process outranks a missing file: its hooks and its transcript go on. */
  lost(file: StatusFile, removed: boolean): void {
    const at = this.context.now();
    if (removed) this.removals = [...this.recentRemovals(), { pid: file.process.pid, at }];
    this.conversations.find(file.entry.sessionId)?.setPolled(false);
    const facts: Fact[] = [{ kind: "status", status: null }];
    this.context.emit(this.subjectOf(file), { at, source: "status" }, facts);
  }

  processDied(process: ProcessId): void {
    this.files.readProcess(process);
    if (!this.recentRemovals().some(({ pid }) => pid === process.pid)) return;
    const stamp = { at: this.context.now(), source: "status" } as const;
    this.context.emit(this.subjectOf({ process }), stamp, [{ kind: "left" }]);
  }

  private recentRemovals(): { pid: number; at: number }[] {
    return this.removals.filter(({ at }) => this.context.now() - at < GOODBYE_MS);
  }

  /**
   * With `again`, the process has held another conversation before this one. With `continues`, the
   * conversation is the copy of another's, whose lines count although they are older.
   */
  private open(
    followed: FollowedConversation<ClaudeState>,
    { entry, profile }: StatusFile,
    again: boolean,
    continues: boolean,
  ): void {
    const startedAt = continues ? LONG_AGO : (entry.startedAt ?? LONG_AGO);
    const at = entry.sessionSince ?? (again ? this.context.now() : startedAt);
    const headless = isScriptsEntrypoint(entry.entrypoint);
    followed.emit({ at, source: "status" }, [
      { kind: "opened", again },
      { kind: "placed", surroundings: { headless } },
      reopening(this.context, profile, entry),
    ]);
  }

  private subjectOf(
    { process }: { process: ProcessId },
    conversation: string | null = null,
  ): Subject {
    return { agent: this.context.agent, host: null, conversation, process, sole: true };
  }
}

/** A file that comes back may have missed what hooks told while its writer could not reach it. */
function isOutdated(statusAt: number, evidence: Evidence | undefined): boolean {
  return evidence?.reading === null && (evidence.reportedAt ?? 0) > statusAt + STATUS_LAG_MS;
}

/**
 * Escape before the first token leaves no line, so the turn still looks open when the user next
 * opens a menu. Claude's own dialog follows `busy` directly, or concerns a tool that has been called.
 */
function isMenuAfterEscape(entry: Entry, before?: Entry, evidence?: Evidence): boolean {
  const status = statusOf(entry);
  const isDialog = status?.is === "waiting" && !!status.onlyInTurn;
  const isKnown = evidence?.reading?.is === "waiting";
  return isDialog && !isKnown && before?.status !== "busy" && evidence?.tools.length === 0;
}

function statusFacts({ entry }: StatusFile): Fact[] {
  const status = statusOf(entry);
  const facts: Fact[] = [{ kind: "status", status }];
  // The command is noted, since an open menu hides this status.
  if (status?.is === "background") return [...facts, { kind: "tasks", tasks: [UNNAMED_COMMAND] }];
  return status?.is === "idle" ? [...facts, { kind: "tasks", tasks: [] }] : facts;
}
