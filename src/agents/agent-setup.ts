/** How Beckon is installed into one agent. Plain data: the watcher loads it too. */
export interface AgentSetup {
  /** The name in routes and commands. */
  agent: string;
  label: string;
  /** Its programs on PATH; the first that is found tells the version. */
  programs: readonly string[];
  /** The default profile, under the home folder. */
  folder: string;
  /** The variable that moves the profile, and the profile's place below its value. */
  override?: { variable: string; below?: string };
  /** Null where there is nothing to install. */
  hooks: CommandHooks | Plugin | null;
  /** Said before the user is asked. */
  notes?: { install?: string; uninstall?: string };
}

export interface CommandHooks {
  shape: "grouped" | "cursor" | "copilot" | "named" | "toml";
  /** Under the profile. */
  file: string;
  /** The whole file is Beckon's. */
  owned?: boolean;
  events: readonly string[];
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
  /** What runs its hooks on Windows, where that is known. */
  windowsShell?: "bash" | "powershell";
  /** It runs hooks only once the user has trusted them, and records that as Codex does. */
  trustRecord?: true;
  /** Its status line can be passed through. */
  statusLine?: boolean;
}

export interface Plugin {
  shape: "plugin";
  file: string;
  source: "opencode" | "pi" | "amp";
}
