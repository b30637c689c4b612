import type { Reason } from "./session.ts";

/** `hook` and `transcript` tell of events. `status` and `title` tell of the present. */
export const SOURCES = ["hook", "transcript", "status", "title", "process", "terminal"] as const;
export type Source = (typeof SOURCES)[number];

export interface ProcessId {
  pid: number;
  start: string;
}

/** Whom a signal is about. It names a conversation, a process, or both. */
export interface Subject {
  agent: string;
  /** Null on this machine. */
  host: string | null;
  /** The agent's own session id. Null means the conversation that the process shows. */
  conversation: string | null;
  /** The terminal's agent process, never a shared server. */
  process: ProcessId | null;
  /** The process holds one conversation at a time, so a new one ends the others. */
  sole?: boolean;
}

export const ENDINGS = ["question", "request", "offer", "statement"] as const;
/** What a reply closes on. An offer is optional, and follows finished work. */
export type Ending = (typeof ENDINGS)[number];

export const OUTCOMES = ["done", "interrupted", "errored", "crashed"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** Work that can outlive a turn. */
export interface Task {
  id: string;
  kind: "subagent" | "command";
}

/** What the agent says of itself at present. */
export type Status =
  | { is: "busy" | "background" }
  /** `untold` is how the turn ended if no other source says. */
  | { is: "idle"; untold: "done" | "interrupted" }
  /** With `onlyInTurn`, the same status between turns is a menu that the user opened. */
  | { is: "waiting"; reason: Reason; onlyInTurn?: boolean };

/** What a pane was seen to show. It holds none of the pane's text. */
export interface ScreenReading {
  state: "blocked" | "working" | "done" | "ready";
  reason?: Reason | undefined;
  /** What was recognised, as `explain` prints it. */
  rule: string;
}

export interface Ask {
  id: string;
  reason: Reason | null;
  /** The subagent that asks; none for the main agent. */
  actor?: string | undefined;
  caption?: string | undefined;
  /** The source will also tell of the answer. */
  paired?: boolean;
  /** The request stands between turns. */
  outlivesTurn?: boolean;
  /** A second, vaguer report of a request that may be known already. */
  echo?: boolean;
}

/** What changes a conversation's state. */
export type TurnFact =
  /** Started, cleared or resumed. A conversation that is known restarts only with `again`. */
  | { kind: "opened"; again?: boolean }
  /** With `leaving`, the process is on its way out too. */
  | { kind: "closed"; leaving: boolean }
  | { kind: "prompted" }
  /** The last prompt was refused before it became a turn. */
  | { kind: "withdrawn" }
  /** Proof that the main agent works. */
  | { kind: "worked" }
  | { kind: "tool-started"; id: string; actor?: string | undefined; caption?: string | undefined }
  /** No proof of work, since it can trail an interrupt. It answers the request of the same id. */
  | { kind: "tool-ended"; id: string; actor?: string | undefined }
  | {
      kind: "ended";
      outcome: Outcome;
      cause?: string | undefined;
      /** When the limit that stopped the turn is lifted. */
      resetsAt?: number | undefined;
      /** Another hook may overrule a `tentative` end. An `inferred` one was not stated at all. */
      certainty?: "tentative" | "inferred";
      /** The fact is ignored unless a turn is open. */
      ifOpen?: boolean;
    }
  /** Whether the main agent's reply waits for the user. It can come before or after `ended`. */
  | { kind: "replied"; asks: boolean; ending?: Ending | undefined }
  | ({ kind: "asked" } & Ask)
  /** One request, all of one actor's (null: the main agent's), or with neither, all. */
  | { kind: "answered"; id?: string; actor?: string | null }
  | { kind: "tasks"; tasks: Task[] }
  | { kind: "task"; task: Task; running: boolean }
  /** Null when the source is lost. One that `lags` never outranks a newer event. */
  | { kind: "status"; status: Status | null; lags?: boolean }
  /** The terminal has been silent for long, and nothing better speaks. */
  | { kind: "fell-silent" }
  /** The reporter no longer knows. */
  | { kind: "lost" };

/** How much of a quota is used. */
export interface Limit {
  usedPercent: number;
  windowMinutes: number | null;
  resetsAt: number | null;
}

export interface Details {
  limits?: Limit[];
  contextPercent?: number | null;
  costUsd?: number;
  queued?: number;
  /** The file to follow again after a restart. */
  transcript?: string;
  /** The agent's folder that holds it, which stands for an account. */
  profile?: string | undefined;
  /** The shared server that runs the turns, which then outlive the terminal. */
  server?: ProcessId | null;
}

export interface Terminal {
  tty: string | null;
  /** The terminal's shell. While it lives, so does the terminal. */
  leader: ProcessId | null;
  env: Readonly<Record<string, string>>;
}

export interface Surroundings {
  cwd?: string;
  /** The name that a report gives. */
  name?: string;
  /** The name that the user typed in the agent. */
  typedName?: string | null;
  /** The name that the user gave its window, if the agent is alone in it. */
  windowName?: string | null;
  /** Its pane in a few characters, such as "work:2.1". */
  pane?: string | null;
  /** The repository's name, and the folder's name of a linked worktree. */
  project?: string | null;
  worktree?: string | null;
  /** The command that attaches to it or resumes it, where no window shows it. */
  reopen?: { command: string[]; startsAgent: boolean } | null;
  /** What a tool with no adapter calls itself. */
  alias?: string;
  headless?: boolean;
  /** It is made up, and stays out of the history. */
  demo?: boolean;
  terminal?: Terminal;
  parent?: ProcessId;
  /** The process whose window shows a daemon's job or an editor's thread. Null: none does. */
  viewer?: ProcessId | null;
  branch?: string | null;
  changes?: number | null;
}

export type Fact =
  | TurnFact
  | { kind: "details"; details: Details }
  | { kind: "spent"; usd: number }
  /** `file` is a digest of the path. */
  | { kind: "edited"; file: string }
  /** The agent's own words. Kept in memory only, and only if the user opted in. */
  | { kind: "text"; title?: string; lastReply?: string; request?: { id: string; text: string } }
  | { kind: "placed"; surroundings: Surroundings }
  /** What its pane shows now. Null if that tells nothing. */
  | { kind: "screen"; sighting: ScreenReading | null }
  /** The process exists. */
  | { kind: "found" }
  /** The process was stopped, as by Ctrl-Z, or runs again. */
  | { kind: "suspended"; stopped: boolean }
  /** Whether the user is known to be at another pane or window. Kept in memory only. */
  | { kind: "elsewhere"; known: boolean }
  /** The process said goodbye. */
  | { kind: "left" }
  | ({ kind: "died" } & Death);

export interface Death {
  terminalExists: boolean;
  /** It ended while it was not watched, and nothing rules out a goodbye that went unheard. */
  mayHaveQuit?: boolean;
}

/** `at` is the agent's own time where it gives one, else the time of arrival. */
export interface Stamp {
  at: number;
  source: Source;
}

export interface Signal extends Stamp {
  subject: Subject;
  fact: Fact;
}
