import { codeOf } from "./errors.ts";

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** An opaque start time. With the pid, it names one process for ever. */
  start: string;
  /** The kernel's short name for it. */
  name: string;
  /** The controlling terminal's device, such as /dev/pts/3. */
  tty: string | null;
  /** The leader of its terminal session, usually the shell; 0 where the system has none. */
  session: number;
  /** It is suspended, as by Ctrl+Z. */
  stopped?: boolean;
}

/**
 * The user's processes. Only `refresh` and `holderOfPort` may start a program, and on Linux nothing
 * does.
 */
export interface ProcessTable {
  /**
   * Brings a table that is a copy up to date. With a pid, only if that one is missing from the
   * copy.
   */
  refresh(pid?: number): Promise<void>;
  /** A process that lives now; zombies do not. */
  get(pid: number): ProcessInfo | undefined;
  /** Far cheaper than `get` for each, but also true for a zombie or a reused pid. */
  allExist(pids: readonly number[]): boolean;
  /** Far cheaper than `all`. It may hold some that have ended. */
  pids(): number[];
  /**
   * The last reading of a process that has stayed the same for `SETTLE_MS`. It may have ended, but
   * its pid was no other's at the last `pids`.
   */
  settled?(pid: number): ProcessInfo | undefined;
  /** How often `pids` has found that a pid which was read may now be another process's. */
  reissues?(): number;
  all(): ProcessInfo[];
  /** None for a process of another user. */
  argv(pid: number): string[];
  /** The pids that a process has inside its sandboxes, where the system has such. */
  innerPids?(pid: number): number[];
  cwd(pid: number): string | null;
  /** Those of `names` that the process was started with, where the system tells. */
  env(pid: number, names: readonly string[]): Record<string, string>;
  /** Which of `candidates` holds a TCP socket on that local port, listening or connected. */
  holderOfPort(port: number, candidates: readonly number[]): Promise<number | null>;
}

/** The process and its ancestors, nearest first. */
export function lineage(table: Pick<ProcessTable, "get">, pid: number): ProcessInfo[] {
  const line: ProcessInfo[] = [];
  // The bound ends the cycle that a reused parent pid can make on Windows.
  for (let info = table.get(pid); info && line.length < 64; info = table.get(info.parent))
    line.push(info);
  return line;
}

/** Whether each pid is some process's. Signal 0 only asks. */
export function areTaken(pids: readonly number[]): boolean {
  for (const pid of pids) {
    try {
      if (pid <= 0 || !process.kill(pid, 0)) return false;
    } catch (error) {
      if (codeOf(error) !== "EPERM") return false;
    }
  }
  return true;
}

/** Drops what is remembered of the processes that have ended. */
export function keepOnly(byPid: Map<number, unknown>, pids: readonly number[]): void {
  const present = new Set(pids);
  for (const pid of byPid.keys()) if (!present.has(pid)) byPid.delete(pid);
}

/** A new process takes a moment to get its own name and its terminal. */
export const SETTLE_MS = 2000;
