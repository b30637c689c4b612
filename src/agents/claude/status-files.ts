// Reads the status files, `sessions/<pid>.json`: one for each process, rewritten in place.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { platform } from "../../platform/current.ts";
import type { ProcessId } from "../../sessions/signal.ts";
import { decodeText, parseJson } from "../../system/encoding.ts";
import { codeOf } from "../../system/errors.ts";
import type { AdapterContext } from "../agent.ts";
import { type Entry, entrySchema, statusOf } from "./status-entry.ts";

/** A file whose writer lives. */
export interface StatusFile {
  profile: string;
  process: ProcessId;
  entry: Entry;
  writtenAt: number;
}

export interface StatusListener {
  changed(file: StatusFile, before: StatusFile | undefined): void;
  /** The file no longer tells of its writer. With `removed`, that may be a goodbye. */
  lost(file: StatusFile, removed: boolean): void;
}

const MAX_BYTES = 1 << 20;
/** A file this new may be of a process that no search has seen yet. */
const NEW_FILE_MS = 5000;

export const statusFolderIn = (profile: string): string => join(profile, "sessions");

export class StatusFiles {
  private readonly living = new Map<string, StatusFile>();
  /** Each file's time and size when it was last read. */
  private readonly versions = new Map<string, string>();
  /** Files that two sandboxes write, since their agents have the same pid. */
  private readonly contested = new Set<string>();
  /** What is wrong with a file or a folder, for `doctor`. */
  private readonly faults = new Map<string, string>();

  constructor(
    private readonly context: AdapterContext,
    private readonly listener: StatusListener,
  ) {}

  get hasFaults(): boolean {
    return this.faults.size > 0;
  }

  all(): StatusFile[] {
    return [...this.living.values()];
  }

  of({ pid, start }: ProcessId): StatusFile | undefined {
    return this.living
      .values()
      .find(({ process }) => process.pid === pid && process.start === start);
  }

  readFolder(profile: string): void {
    const folder = statusFolderIn(profile);
    const before = [...this.versions.keys()].filter((path) => dirname(path) === folder);
    for (const path of new Set([...before, ...this.list(folder)])) this.read(profile, path);
    this.reportFaults();
  }

  readProcess(process: ProcessId): void {
    // In a sandbox, the file is named for the pid that the process has in there.
    const pid = this.of(process)?.entry.pid ?? process.pid;
    for (const profile of this.context.profiles())
      this.read(profile, join(statusFolderIn(profile), `${pid}.json`));
    this.reportFaults();
  }

  private list(folder: string): string[] {
    this.faults.delete(folder);
    try {
      const names = readdirSync(folder).filter((name) => /^\d+\.json$/.test(name));
      return names.map((name) => join(folder, name));
    } catch (error) {
      if (codeOf(error) !== "ENOENT") this.noteUnreadable(folder, error);
      return [];
    }
  }

  private read(profile: string, path: string): void {
    let text: string;
    let writtenAt: number;
    try {
      const stats = statSync(path);
      const version = `${stats.mtimeMs} ${stats.size}`;
      if (version === this.versions.get(path) || !stats.isFile() || stats.size > MAX_BYTES) return;
      text = decodeText(readFileSync(path));
      writtenAt = stats.mtimeMs;
      this.versions.set(path, version);
    } catch (error) {
      const removed = codeOf(error) === "ENOENT";
      if (!removed) this.noteUnreadable(dirname(path), error);
      for (const kept of [this.versions, this.faults, this.contested]) kept.delete(path);
      this.lose(path, removed);
      return;
    }
    const value = parseJson(text);
    const entry = entrySchema.safeParse(value).data;
    const process = entry && this.writerOf(entry, writtenAt);
    // A file that is caught in mid-write does not parse, and a process table that is only a copy
    // may learn of the writer later. Both are read again.
    if (value === undefined || (entry && !process)) this.versions.set(path, "");
    if (value !== undefined) this.noteContent(path, entry);
    if (entry && process) this.update(path, { profile, process, entry, writtenAt });
    else if (entry) this.lose(path, false);
  }

  private update(path: string, file: StatusFile): void {
    const earlier = this.living.get(path)?.process;
    if (earlier && (earlier.pid !== file.process.pid || earlier.start !== file.process.start)) {
      if (this.context.identify(earlier.pid)?.start === earlier.start) this.contested.add(path);
      this.lose(path, false);
    }
    if (this.contested.has(path)) return;
    const before = this.living.get(path);
    this.living.set(path, file);
    this.listener.changed(file, before);
  }

  private lose(path: string, removed: boolean): void {
    const file = this.living.get(path);
    this.living.delete(path);
    if (file) this.listener.lost(file, removed);
  }

  /** The file outlives a kill, so its pid may now be another program's. Or it is a sandbox's. */
  private writerOf({ pid, procStart: start }: Entry, writtenAt: number): ProcessId | null {
    const { context } = this;
    if (!platform.posix || start === undefined)
      return context.isAgent(pid) ? context.terminalProcess(pid) : null;
    // On macOS the time is a date, in which a day of one digit may be padded with a space.
    const unpadded = (time = ""): string => time.trim().replace(/ +/g, " ");
    if (unpadded(context.identify(pid)?.start) === unpadded(start))
      return context.terminalProcess(pid);
    let writer = context.findBySandboxPid({ pid, start });
    if (!writer && context.now() - writtenAt < NEW_FILE_MS) {
      context.running(true);
      writer = context.findBySandboxPid({ pid, start });
    }
    return writer && context.terminalProcess(writer.pid);
  }

  private noteUnreadable(folder: string, error: unknown): void {
    this.faults.set(folder, `${folder} cannot be read (${codeOf(error)})`);
  }

  private noteContent(path: string, entry: Entry | undefined): void {
    if (!entry) this.faults.set(path, "a status file names no process or session");
    else if (entry.status && !statusOf(entry))
      this.faults.set(path, "a status file holds a status of no known kind");
    else this.faults.delete(path);
  }

  private reportFaults(): void {
    const [first = null] = this.faults.values();
    this.context.reportFault("status", first);
  }
}
