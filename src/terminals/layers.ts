// The layers between a process and its window: multiplexer and terminal.
import type { Env } from "../platform/platform.ts";
import type { Failure } from "../system/errors.ts";
import type { ProcessInfo } from "../system/processes.ts";
import type { PaneText } from "./pane-text.ts";
import type { FocusResult, InApp, InEditor } from "./place.ts";
import type { Probe } from "./probe.ts";
import type { Undo } from "./undo.ts";

/** What a multiplexer or a terminal is given to find a process's pane. */
export interface PaneClues {
  /** The process and its ancestors below `owner`, nearest first. Empty if none is left. */
  processes: readonly ProcessInfo[];
  /** The process that owns the pane: the multiplexer's server, or the terminal. */
  owner: ProcessInfo | undefined;
  tty: string | null;
  cwd: string | null;
  inEditor?: InEditor | undefined;
  inApp?: InApp | undefined;
  /** TERMINAL_VARIABLES, read when first asked for. */
  readonly env: Env;
}

export interface Multiplexer {
  name: string;
  /** The short name of its server's process. */
  process: RegExp;
  /** Whether variables point to it. Asked only when no process is left to tell. */
  claims(env: Env): boolean;
  /** Null if the pane is gone or its server does not answer. */
  find(clues: PaneClues, probe: Probe): Promise<Pane | null>;
}

export interface Pane {
  where: string;
  /** The command that attaches one more client, whether or not there are others. */
  attach: string[];
  title(): Promise<string | null>;
  /** What it shows. tmux has `captureAll` instead. */
  text?(): Promise<PaneText | null>;
  /** The pids of the clients in which this pane has the keyboard. */
  viewers(): Promise<number[]>;
  select(): Promise<Selection>;
}

export interface Selection {
  /** The pid of the client that now shows the pane's session; null if none is attached. */
  client: number | null;
  /** A key was pressed in that client just now, so the user is at it. */
  typing?: boolean;
  selected: boolean;
  /** With no client, the command that attaches one and shows the pane. */
  attach?: string[];
  /** Brings back the pane that this one has replaced. */
  undo?: Undo | undefined;
  /** Set if a client is attached and the pane is not selected. */
  remedy?: string;
}

export interface Terminal {
  name: string;
  process: RegExp;
  /** Its bundle id or window class, for when the window's process is no ancestor of its shells. */
  app?: RegExp;
  /** Whether variables point to it. Asked only when no process is left to tell. */
  claims?(env: Env): boolean;
  /** Gets the user's leave for `find`, which may show a dialog. Only `install` and a focus call it. */
  askPermission?(): Promise<void>;
  /** Null, or a rejection, if it does not tell. */
  find?(clues: PaneClues, probe: Probe): Promise<Tab | null>;
  /** Editors only: the open project that holds the pane. An editor may hide its terminal. */
  project?(clues: PaneClues): string | null | Promise<string | null>;
  /** Raises its own window with a click's activation token, and tells how near the pane that is. */
  raiseWithToken?(clues: PaneClues, token: string, probe: Probe): Promise<FocusResult["reached"]>;
  /** It can save a title and put it back, so a title can tell its windows apart for a moment. */
  savesTitles?: boolean;
  /** What to tell the user when the tab cannot be reached. */
  remedy?: string;
}

/** A terminal's tab or split, as it was when found. */
export interface Tab {
  title: string | null;
  /** Whether it has the keyboard while its terminal is in front; null if that is not told. */
  focused: boolean | null;
  /** For an editor, where `focused` says only that this terminal was used last in the front window. */
  hasKeyboard?(): Promise<boolean | null>;
  /** It is no terminal, and nothing tells whether `select` has brought it into view. */
  isPanel?: boolean;
  /** Why no window will show it, even once it is selected. */
  hidden?: Failure | undefined;
  /** `select` adds to the probe's `undo` by itself. */
  notesUndo?: boolean;
  /** Editors only: the project that its window has open. The name is in the window's title. */
  project?: { name: string; path: string | null };
  windowId?: string;
  windowTitle?: string;
  text?(): Promise<PaneText | null>;
  select(): Promise<boolean>;
}
