import type { CommandHooks } from "../../agents/agent-setup.ts";
import type { Env } from "../../platform/platform.ts";
import type { Extra } from "../extra.ts";

/** How Beckon is set up on one platform. */
export interface PlatformSetup {
  /** The name of the file that agents run. */
  hookFile: string;
  /** The text of that file and of each that it needs, by name. */
  hookFiles(): Record<string, string>;
  /** The programs that the hook cannot do without. */
  hookNeeds: readonly string[];
  /** What an agent's settings hold to run `hook` with `args`, which are plain words. */
  hookCommand(hook: string, args: string, hooks: CommandHooks): string;
  /** The argument list that runs such a command as the agent would. */
  inAgentShell(command: string, hooks: CommandHooks): string[];
  /** What has to be installed before agents can run a command of sh, if anything. */
  missingShell?(): string | undefined;
  /** Text editors to try where the user has named none, best first. */
  editors: readonly string[];
  /** Opens a file with `editor`, which is a command line as in $EDITOR. */
  editorCommand(editor: string, file: string): string[];
  launcherFile: string;
  /** A script that runs `command`, or the `beckon` on PATH if an upgrade has taken that away. */
  launcherText(command: readonly string[], env: Env): string;
  /** The system's own way to start the launcher at login. One that is switched off is outdated. */
  loginItem(launcher: string): Omit<Extra, "label">;
  serviceManager?: ServiceManager;
}

/** What starts Beckon at login, where a start by hand has to take the same route. */
export interface ServiceManager {
  /** Whether `install` has prepared that route. */
  manages(launcher: string): boolean;
  /** Ends a watcher that it ran before. False if it refuses. */
  start(launcher: string): Promise<boolean>;
  /** Keeps it from starting Beckon again before the next login. */
  unload(): Promise<void>;
}
