import type { Disk } from "../system/disk.ts";
import type { PluginHelpers } from "./plugins/helpers.ts";
import type { Outbox } from "./plugins/outbox.ts";

/** How Beckon is installed into one agent. */
export interface AgentSetup {
  /** The name in routes and commands. */
  agent: string;
  label: string;
  /** Its programs on PATH; the first that is found tells the version. */
  programs: readonly string[];
  /** The newest version that Beckon was run with, if any. */
  newestRun?: string;
  /** The default profile, under the home folder. */
  folder: string;
  /** The variable that moves the profile, and the profile's place below its value. */
  override?: { variable: string; below?: string };
  /** The end of a transcript's path, below the profile. By it, a hook tells of a profile. */
  transcripts?: RegExp;
  /** Null where there is nothing to install. */
  hooks: CommandHooks | Plugin | null;
  notes?: {
    /** What the user has to do after `install`. */
    install?: string;
    /** What the user should know before agreeing to `install`. */
    warning?: string;
    /** The same for `uninstall`. */
    uninstall?: string;
  };
}

export interface CommandHooks {
  /**
   * How the file lists an event's hooks:
   * - grouped: `hooks.EVENT[].hooks[].command`
   * - flat: `hooks.EVENT[].command`, in a file with a version
   * - per-shell: `hooks.EVENT[].bash` or `.powershell`, in a file with a version
   * - named: `beckon.EVENT[]`, grouped for tool events and flat for the others
   * - bare: as grouped, with the events at the top of the file
   * - toml: `[[hooks]]` tables
   */
  shape: "grouped" | "flat" | "per-shell" | "named" | "bare" | "toml";
  /** Under the profile. */
  file: string;
  /** A bare file under the profile. An event that it names replaces that event in `file`. */
  overriddenBy?: string;
  /** The settings that keep the hooks from running. */
  offSwitches?: readonly OffSwitch[];
  /** The whole file is Beckon's. */
  owned?: boolean;
  /** All that Beckon can use. A host that has nothing but hooks gets them all. */
  events: readonly string[];
  /**
   * Those that fire on every tool call and only repeat what the agent's other sources tell, from
   * the version `since` on. Leaving them out is what makes Beckon cost a tool call nothing.
   */
  replaceable?: { events: readonly string[]; since: string };
  /** What the agent shows in place of the command, where it can. */
  name?: string;
  /** In the agent's own unit. */
  timeout: number;
  /** The first version that knows an event, for an agent that an unknown name harms. */
  since?: Readonly<Record<string, string>>;
  /** Stands in for a version that cannot be read. */
  assumedVersion?: string;
  /** What the agent must find on stdout. */
  reply?: string;
  /** What runs its hooks on Windows. Left out where that depends on what is installed. */
  windowsShell?: "bash" | "cmd" | "powershell";
  /** For an agent that runs only trusted hooks: whether the user has trusted all of these. */
  isTrusted?(file: string, hooks: readonly InstalledHook[], disk: Disk): boolean;
  /** Where that is recorded, under the profile. */
  trustFile?: string;
  /** Its status line can be passed through. */
  statusLine?: boolean;
}

export interface OffSwitch {
  /** Under the profile, where it is not the file of the hooks. */
  file?: string;
  /** Its keys, joined by dots. */
  setting: string;
  /** The value that turns the hooks off, or the item that does so in a list. */
  off: boolean | string;
}

export interface Plugin {
  shape: "plugin";
  file: string;
  /** Its text is written into the plugin file, so it may use nothing but its arguments. */
  source(outbox: Outbox, helpers: PluginHelpers): object;
}

/** One of Beckon's hooks as it stands in a file. */
export interface InstalledHook {
  event: string;
  command: string;
  /** Its place in the event's list, and in that item's own list. */
  group: number;
  index: number;
  handler: Record<string, unknown>;
}
