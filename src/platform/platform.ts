import type { Health } from "../system/health.ts";
import type { ProcessTable } from "../system/processes.ts";
import type { Run, RunOptions } from "../system/run.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/** A program that makes a sound, and what it is given besides its arguments. */
export interface Player extends Pick<RunOptions, "env" | "input"> {
  command: string[];
}

/** All that differs between Linux, macOS and Windows. */
export interface Platform {
  name: "linux" | "macos" | "windows";
  /** It has sh, file modes, process groups, Unix sockets and exec. */
  posix: boolean;
  /** Where desktop applications, such as editors, keep their data. */
  applicationData(home: string, env: Env): string;
  /** False where an append to a file that its writer keeps open sends no event. */
  reportsAppends: boolean;
  /** Its desktop is reached through a session bus. */
  hasSessionBus: boolean;
  /** The programs that can play the system's sound for a wait or a finish, best first. */
  soundPlayers(urgent: boolean): Player[];
  /** The programs that can say `words`, best first. */
  voices(words: string): Player[];
  /** Whether the user has silenced notifications; false where that cannot be read. */
  doNotDisturb(home: string, run: Run): Promise<boolean>;
  /** A command that keeps the machine from sleeping until its input closes. */
  keepAwake(env: Env): string[];
  processes(): ProcessTable;
  /** Whether a process shows a menu now, where that can be seen. */
  hasOpenMenu?(pid: number): Promise<boolean>;
  /** Where a new icon starts hidden: shows it if that is allowed, or resolves to advice, once. */
  revealIcon?(home: string): Promise<string | undefined>;
  /** Which route the watcher takes, and why, where the platform has more than one. */
  health?(): Health[];
  /** Whether this user opened a connection to a local port, where that can be seen. */
  isOwnConnection?(peer: { address: string; port: number }, port: number): boolean;
  /** The commands that can open a web address, best first. */
  openers(url: string, env: Env): string[][];
}
