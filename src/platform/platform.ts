import type { ProcessTable } from "../system/processes.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/** All that differs between Linux, macOS and Windows. */
export interface Platform {
  name: "linux" | "macos" | "windows";
  /** It has sh, file modes, process groups, Unix sockets and exec. */
  posix: boolean;
  /** The variable that holds the user's home folder. */
  homeVariable: string;
  /** Where Beckon keeps config.json, and where all else. */
  folders(home: string, env: Env): { settings: string; state: string };
  /** Where desktop applications, such as editors, keep their data. */
  applicationData(home: string, env: Env): string;
  /** False where an append to a file that its writer keeps open sends no event. */
  reportsAppends: boolean;
  processes(): ProcessTable;
  /** The commands that can open a web address, best first. */
  openers(url: string, env: Env): string[][];
}
