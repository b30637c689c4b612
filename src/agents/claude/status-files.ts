// Claude Code's status files, `sessions/<pid>.json`: one for each process, rewritten in place.
import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { platform } from "../../platform/current.ts";
import type { Fact, ProcessId, Status, Subject } from "../../sessions/signal.ts";
import { parseJson } from "../../system/encoding.ts";
import { listFolder, readText } from "../../system/files.ts";
import type { AdapterContext } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import { titled } from "../facts.ts";
import { path, text, time, word } from "../fields.ts";
import { type FollowedConversation, LONG_AGO } from "../followed-conversation.ts";
import type { Memory } from "./transcript.ts";

const entrySchema = z.object({
  pid: z.int().check(z.positive()),
  sessionId: z.string().check(z.regex(/^[\w-]{1,200}$/)),
  procStart: word,
  cwd: path,
  entrypoint: word,
  name: text,
  nameSource: word,
  status: word,
  waitingFor: word,
  startedAt: time,
  sessionSince: time,
  statusUpdatedAt: time,
});
type Entry = z.output<typeof entrySchema>;

interface KnownFile {
  /** Its time and size when it was last read. */
  version: string;
  subject: Subject | null;
  /** Changes with each new status, and not with the file's other fields. */
  statusKey: string;
}

/** A project's folder is named for its path, which is cut at this length and given a suffix. */
const LONGEST_PROJECT_NAME = 200;

export const statusFolderIn = (profile: string): string => join(profile, "sessions");

export class StatusFiles {
  private readonly files = new Map<string, KnownFile>();

  constructor(
    private readonly context: AdapterContext,
    private readonly conversations: Conversations<Memory>,
  ) {}

  readFolder(profile: string): void {
    const folder = statusFolderIn(profile);
    const names = listFolder(folder).filter((name) => /^\d+\.json$/.test(name));
    const present = names.map((name) => join(folder, name));
    const before = [...this.files.keys()].filter((file) => dirname(file) === folder);
    for (const file of new Set([...before, ...present])) this.read(profile, file);
  }

  readProcess({ pid }: ProcessId): void {
    for (const profile of this.context.profiles())
      this.read(profile, join(statusFolderIn(profile), `${pid}.json`));
  }

  private read(profile: string, file: string): void {
    const known = this.files.get(file);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) {
      this.files.delete(file);
      if (known?.subject) this.removed(known.subject);
      return;
    }
    const version = `${stats.mtimeMs} ${stats.size}`;
    if (version === known?.version) return;
    // A file that is caught in mid-write does not parse, and its next event brings it whole.
    const value = parseJson(readText(file));
    if (value === undefined) return;

    const entry = entrySchema.safeParse(value).data;
    const process = entry && this.writerOf(entry);
    if (!entry) this.context.reportFault("status", "a status file names no process or session");
    if (!entry || !process) {
      // A process table that is only a copy may learn of the writer later, so it is read again.
      this.files.set(file, {
        statusKey: "",
        subject: null,
        ...known,
        version: entry ? "" : version,
      });
      return;
    }
    const { agent } = this.context;
    const subject = { agent, host: null, conversation: entry.sessionId, process, sole: true };
    const { sessionId, status, waitingFor, statusUpdatedAt } = entry;
    const statusKey = `${sessionId} ${status} ${waitingFor} ${statusUpdatedAt}`;
    this.files.set(file, { version, subject, statusKey });

    const followed = this.conversations.get(subject).startedIn(entry.cwd);
    if (known?.subject?.conversation !== sessionId) this.open(followed, entry, !!known?.subject);
    if (!followed.hasTranscript) followed.followTranscript(transcriptOf(profile, entry));
    followed.catchUp();
    const stamp = { at: statusUpdatedAt ?? stats.mtimeMs, source: "status" } as const;
    // The file may still name the conversation from before a /clear. Its status is that of the
    // conversation on screen.
    if (statusKey !== known?.statusKey)
      this.context.emit({ ...subject, conversation: null }, stamp, this.statusFacts(entry));
    if (entry.nameSource === "user" || entry.nameSource === "auto")
      followed.emit(stamp, titled(entry.name));
  }

  /** With `again`, the process has held another conversation before this one. */
  private open(followed: FollowedConversation<Memory>, entry: Entry, again: boolean): void {
    const at = entry.sessionSince ?? (again ? this.context.now() : (entry.startedAt ?? LONG_AGO));
    const headless = /^sdk/.test(entry.entrypoint ?? "");
    followed.emit({ at, source: "status" }, [
      { kind: "opened", again },
      { kind: "placed", surroundings: { headless } },
    ]);
  }

  /** The file goes at a clean exit, and stays after a kill. */
  private removed(subject: Subject): void {
    const stamp = { at: this.context.now(), source: "status" } as const;
    this.context.emit({ ...subject, conversation: null }, stamp, [
      { kind: "status", status: null },
      { kind: "left" },
    ]);
  }

  /** The file outlives a kill, so its pid may now be another program's, or a container's. */
  private writerOf({ pid, procStart }: Entry): ProcessId | null {
    const living = this.context.identify(pid);
    if (!living) return null;
    const hasSameClock = platform.posix && procStart !== undefined;
    // On macOS it is a date, in which a day of one digit may be padded with a space.
    const unpadded = (start: string) => start.trim().replace(/ +/g, " ");
    const isWriter = hasSameClock
      ? unpadded(living.start) === unpadded(procStart)
      : this.context.isAgent(pid);
    return isWriter ? this.context.terminalProcess(pid) : null;
  }

  private statusFacts(entry: Entry): Fact[] {
    const status = statusOf(entry);
    const isUnknown = entry.status && !status;
    const fault = isUnknown ? "a status file holds a status of no known kind" : null;
    this.context.reportFault("status", fault);
    const facts: Fact[] = [{ kind: "status", status }];
    const noSubagentRuns = status?.is === "idle" || status?.is === "background";
    return noSubagentRuns ? [...facts, { kind: "tasks", tasks: [] }] : facts;
  }
}

function statusOf({ status, waitingFor }: Entry): Status | null {
  switch (status) {
    case "busy":
      return { is: "busy" };
    case "shell":
      return { is: "background" };
    case "idle":
      // Escape before the first token is the one end that leaves no line (2.1.358).
      return { is: "idle", untold: "interrupted" };
    case "waiting":
      if (waitingFor === "dialog open")
        return { is: "waiting", reason: "dialog", onlyInTurn: true };
      return { is: "waiting", reason: waitingFor === "input needed" ? "question" : "permission" };
    default:
      return null;
  }
}

function transcriptOf(profile: string, { cwd = "", sessionId }: Entry): string | undefined {
  const projects = join(profile, "projects");
  const folder = cwd.replace(/[^A-Za-z0-9]/g, "-");
  if (folder.length <= LONGEST_PROJECT_NAME) return join(projects, folder, `${sessionId}.jsonl`);
  const start = folder.slice(0, LONGEST_PROJECT_NAME);
  const alike = listFolder(projects).filter((name) => name.startsWith(start));
  return alike.map((name) => join(projects, name, `${sessionId}.jsonl`)).find(existsSync);
}
