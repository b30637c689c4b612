/** Where a local process sits: all that focus and presence are told about a session. */
export interface Place {
  pid: number | null;
  tty: string | null;
  cwd: string | null;
  /** Its values of TERMINAL_VARIABLES, which may be inherited from another terminal. */
  env: Readonly<Record<string, string>>;
  inEditor?: InEditor | undefined;
  inApp?: InApp | undefined;
}

/** The agent's own desktop application, should that be what runs the place's process. */
export interface InApp {
  name: string;
  /** Its bundle id, window class or process name. */
  app: RegExp;
  /** The link that shows the conversation. */
  link(): string | undefined;
}

/** What to show in the editor's window whose extensions run the place's process. */
export interface InEditor {
  /** The link, without the editor's scheme, to a conversation in an extension's own panel. */
  link?: string | undefined;
  /** The pid of a terminal's shell on the machine that the window is connected to. */
  remoteShell?: number;
}

export interface FocusResult {
  reached: "pane" | "window" | "nothing";
  /** The window that was reached has no other terminal that could hide the session. */
  alone?: boolean;
  /** Where the session is, for a person: "tmux session work, window 2, pane 1". */
  where: string;
  /** What would let Beckon get further. Set whenever it fell short. */
  remedy: string | null;
  /** The command in the remedy, if running it would get the user there. */
  command?: string;
  /** For a multiplexer that no terminal shows: the command that attaches one. */
  attach?: string[];
}

/** The only variables that ever leave an agent's environment for the sake of its terminal. */
export const TERMINAL_VARIABLES: readonly string[] = [
  "TMUX",
  "TMUX_PANE",
  "ZELLIJ_SESSION_NAME",
  "ZELLIJ_PANE_ID",
  "STY",
  "WINDOW",
  "SCREENDIR",
  "HERDR_SOCKET_PATH",
  "HERDR_PANE_ID",
  "WINDOWID",
  "TERM_PROGRAM",
  "__CFBundleIdentifier",
  "KITTY_WINDOW_ID",
  "KITTY_LISTEN_ON",
  "WEZTERM_PANE",
  "WEZTERM_UNIX_SOCKET",
  "KONSOLE_DBUS_SERVICE",
  "KONSOLE_DBUS_SESSION",
  "KONSOLE_DBUS_WINDOW",
  "GNOME_TERMINAL_SCREEN",
  "GNOME_TERMINAL_SERVICE",
  "TILIX_ID",
  "ITERM_SESSION_ID",
  "CMUX_WORKSPACE_ID",
  "CMUX_SURFACE_ID",
  "WARP_FOCUS_URL",
  "WT_SESSION",
  "TERMINAL_EMULATOR",
];
