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
}

/** The user's processes. Only `refresh` and `holderOfPort` may start a program, and on Linux nothing does. */
export interface ProcessTable {
  /** Brings a table that is a copy up to date. With a pid, only if that one is missing from the copy. */
  refresh(pid?: number): Promise<void>;
  /** A process that lives now; zombies do not. */
  get(pid: number): ProcessInfo | undefined;
  /** Cheaper than `get`, and also true of a zombie or of another process that has the pid now. */
  exists(pid: number): boolean;
  pids(): number[];
  all(): ProcessInfo[];
  argv(pid: number): string[];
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
  for (let info = table.get(pid); info && line.length < 64; info = table.get(info.parent)) line.push(info);
  return line;
}

/** Whether some process has the pid. Signal 0 only asks. */
export function isTaken(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
