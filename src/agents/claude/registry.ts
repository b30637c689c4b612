// Claude Code's status files, `sessions/<pid>.json`: one for each process, rewritten in place.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Fact, ProcessId, Status, Subject } from "../../sessions/signal.ts";
import { decodeText, parseJson } from "../../system/encoding.ts";
import { listFolder, readSmall } from "../../system/files.ts";
import type { AdapterContext } from "../agent.ts";
import { titled } from "../facts.ts";
import { path, text, time, word } from "../fields.ts";
import type { Tracker } from "../tracker.ts";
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

interface Known {
  profile: string;
  version: string;
  subject: Subject | null;
  status: string;
}

export class Registry {
  private readonly files = new Map<string, Known>();

  constructor(
    private readonly context: AdapterContext,
    private readonly tracker: Tracker<Memory>,
  ) {}

  readFolder(profile: string): void {
    const names = listFolder(join(profile, "sessions")).filter((name) => /^\d+\.json$/.test(name));
    const present = names.map((name) => join(profile, "sessions", name));
    const before = [...this.files].flatMap(([file, known]) =>
      known.profile === profile ? file : [],
    );
    for (const file of new Set([...before, ...present])) this.read(profile, file);
  }

  readProcess({ pid }: ProcessId): void {
    for (const profile of this.context.profiles())
      this.read(profile, join(profile, "sessions", `${pid}.json`));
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
    // A file that is caught in mid-write does not parse, and its next event brings it whole.
    const value =
      version === known?.version
        ? undefined
        : parseJson(decodeText(readSmall(file) ?? Buffer.alloc(0)));
    if (value === undefined) return;
    const entry = entrySchema.safeParse(value).data;
    const process = entry && this.writerOf(entry);
    if (!entry) this.context.misread("status", "a status file names no process or session");
    if (!entry || !process) {
      // A table that is only a copy may learn of the process later.
      this.files.set(file, {
        profile,
        status: "",
        subject: null,
        ...known,
        version: entry ? "" : version,
      });
      return;
    }
    const subject: Subject = {
      agent: this.context.agent,
      host: null,
      conversation: entry.sessionId,
      process,
      sole: true,
    };
    const status = `${entry.sessionId} ${entry.status} ${entry.waitingFor} ${entry.statusUpdatedAt}`;
    this.files.set(file, { profile, version, subject, status });
    const tracked = this.tracker.get(subject).startedIn(entry.cwd);
    if (known?.subject?.conversation !== entry.sessionId) {
      const again = !!known?.subject;
      const at =
        entry.sessionSince ??
        (again ? undefined : entry.startedAt) ??
        (again ? this.context.now() : 1);
      const surroundings = { headless: /^sdk/.test(entry.entrypoint ?? "") };
      tracked.emit({ at, source: "status" }, [
        { kind: "opened", again },
        { kind: "placed", surroundings },
      ]);
    }
    const stamp = { at: entry.statusUpdatedAt ?? stats.mtimeMs, source: "status" } as const;
    if (!tracked.following) tracked.follow(transcriptOf(profile, entry));
    tracked.catchUp();
    // The file may still name the conversation from before a /clear, so its status goes to the one on screen.
    if (status !== known?.status)
      this.context.emit({ ...subject, conversation: null }, stamp, this.statusFacts(entry));
    if (entry.nameSource === "user" || entry.nameSource === "auto")
      tracked.emit(stamp, titled(entry.name));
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
    const comparable = process.platform === "linux" && procStart !== undefined;
    return living && (comparable ? living.start === procStart : this.context.isAgent(pid))
      ? this.context.terminalProcess(pid)
      : null;
  }

  private statusFacts(entry: Entry): Fact[] {
    const status = statusOf(entry);
    this.context.misread(
      "status",
      entry.status && !status ? "a status file holds a status of no known kind" : null,
    );
    const nothingRuns = status?.is === "idle" || status?.is === "background";
    return [
      { kind: "status", status },
      ...(nothingRuns ? [{ kind: "tasks", tasks: [] } satisfies Fact] : []),
    ];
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
  if (folder.length <= 200) return join(projects, folder, `${sessionId}.jsonl`);
  // A longer name is cut and given a suffix.
  const alike = listFolder(projects).filter((name) => name.startsWith(folder.slice(0, 200)));
  return alike.map((name) => join(projects, name, `${sessionId}.jsonl`)).find(existsSync);
}
