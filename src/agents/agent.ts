import type { Env } from "../platform/platform.ts";
import type { Row } from "../sessions/row.ts";
import type { Reason } from "../sessions/session.ts";
import type { Fact, ProcessId, Source, Stamp, Subject } from "../sessions/signal.ts";
import type { Watch } from "../watch/files.ts";
import type { Link, LinkEvents } from "../watch/socket.ts";
import type { AgentSetup } from "./agent-setup.ts";
import type { ScreenPatterns } from "./screen-patterns.ts";

/** All that Beckon knows of one vendor's agent. */
export interface Agent {
  name: string;
  label: string;
  setup: AgentSetup;
  program: Program;
  screen?: ScreenPatterns;
  /** What cannot be seen, for `doctor`. */
  blindSpots: readonly string[];
  /** The sources that speak in every turn, so that one's silence is a fault. */
  tellOfEachTurn?: readonly Source[];
  /** The variables of its own that a hook forwards, besides `program.pidVariable`. */
  variables?: readonly string[];
  /** Other agents run the hooks in its settings too. */
  sharesHooks?: boolean;
  /** For an agent that runs the hooks that others lend: whether it made this call. */
  sentSharedHook?(call: Pick<HookCall, "payload" | "env">): boolean;
  /** The command that resumes a conversation whose id follows it. */
  resumeCommand?: readonly string[];
  /** The link, without the editor's scheme, that shows a conversation in its extension's panel. */
  panelLink?(conversation: string): string;
  desktopApp?: DesktopApp;
  /** What `beckon run` does before it starts a session of this agent. */
  prepareRun?(request: RunRequest): PreparedRun | Promise<PreparedRun>;
  adapt(context: AdapterContext): Adapter;
}

/** The vendor's own application, which runs the agent with no terminal. */
export interface DesktopApp {
  name: string;
  /** Its bundle id, window class or process name. */
  app: RegExp;
  /** The link that shows a conversation. `variable` reads one of the agent's process. */
  link(conversation: string, variable: (name: string) => string | undefined): string | undefined;
}

export interface RunRequest {
  args: readonly string[];
  env: Env;
  /** The command is a script under a runtime, such as `node cli.js`. */
  scripted: boolean;
  /** Posts an event to the agent's hook route, in the name of the started process. */
  report(payload: object): Promise<unknown>;
}

export interface PreparedRun {
  args: readonly string[];
  /** The id that the new conversation will have. */
  sessionId?: string;
  relay?: Relay;
}

/** Passes on an agent's events while it runs, so `beckon run` stays as its parent. */
export interface Relay {
  /** The variables that the agent has to be started with. */
  env: Record<string, string>;
  close(): Promise<void>;
}

/** How to know the agent's process. The patterns are tried on its arguments, joined by spaces. */
export interface Program {
  /** Base names of the program, or of the script that a runtime was given. */
  names: readonly string[];
  /** Matches the path of the program or script where its name says nothing. */
  path?: RegExp;
  /** Matches the path of a desktop app that bears the same name, and is no agent. */
  namesake?: RegExp;
  headless?: RegExp;
  /** It serves several terminals, and is no session itself. */
  server?: RegExp;
  /** A subcommand that holds no conversation. */
  utility?: RegExp;
  /** Flags that take every word up to the next flag, so that none of those is a subcommand. */
  listFlags?: RegExp;
  /** A forwarded variable that holds the agent's pid. */
  pidVariable?: string;
  /** Its events come from inside its process, so the caller is the agent whatever its name. */
  plugin?: boolean;
}

export interface HookCall {
  /** From the route; the payload may name it instead. */
  event: string | null;
  payload: Record<string, unknown>;
  env: Readonly<Record<string, string>>;
  host: string | null;
  process: ProcessId | null;
  /** The shared server that made the call. Its variables are those of some other terminal. */
  server: ProcessId | null;
  at: number;
}

export interface Adapter {
  /** Returns the session that the call was about, if any. */
  hook(call: HookCall): Subject | undefined;
  /** Follows a transcript again after a restart of Beckon. */
  resume?(subject: Subject, transcript: string): void;
  /** Every half second. */
  tick?(): void;
  /** At the start, and every five seconds. */
  reconcile?(): void;
  /** Reads at once what may hold a goodbye of this process, which has just died. */
  processDied?(process: ProcessId): void;
  /** True for a process that looks like a session and is none, so that it gets no row. */
  holdsNoSession?(process: ProcessId): boolean;
  /** What kind of request it would be, if the title says that one is open and no hook has. */
  likelyRequest?(subject: Subject): Reason | undefined;
  stop?(): void;
}

export interface RunningAgent extends ProcessId {
  /** A server's program, as its command line has it. */
  file?: string | undefined;
  /** Its arguments, joined by spaces. */
  args: string;
  cwd: string | null;
}

/** The world, as an adapter may use it. Replays put a recorded one in its place. */
export interface AdapterContext {
  agent: string;
  startedAt: number;
  now(): number;
  emit(subject: Subject, stamp: Stamp, facts: readonly Fact[]): void;
  /**
   * For a session that a daemon or a server runs: the process whose window shows it, such as an
   * attached terminal or an editor's. Null if none does.
   */
  showIn(subject: Subject, viewer: ProcessId | null): void;
  /** The process holds no session any more. Its row goes, or passes to the one that carries on. */
  releaseRow(process: ProcessId, successor?: ProcessId): void;
  rowOf(subject: Subject): Readonly<Row> | undefined;
  /** The agent's folders on this machine. */
  profiles(): readonly string[];
  watch(path: string, onChange: () => void): Watch;
  connect(socketPath: string, events: LinkEvents): Link;
  /** The terminal's agent process that `pid` is or belongs to, if that lives. */
  terminalProcess(pid: number): ProcessId | null;
  /** Any living process. */
  identify(pid: number): ProcessId | null;
  /** The living process that has this pid and start time, here or inside its sandbox. */
  findBySandboxPid(process: ProcessId): ProcessId | null;
  isAgent(pid: number): boolean;
  /** This agent's terminal processes. With `rescan`, the process table is searched first. */
  running(rescan?: boolean): RunningAgent[];
  /** Its other processes, as of the last search. */
  auxiliaries(role: "server" | "utility"): RunningAgent[];
  holderOfPort(port: number, among: readonly RunningAgent[]): Promise<RunningAgent | undefined>;
  /** Whether the process has a terminal that is not in raw mode, and so shows no interface. */
  isInLineMode(process: ProcessId): Promise<boolean>;
  title(process: ProcessId): Promise<string | null>;
  /** Tells `doctor` that a source is no longer understood, or with null that it is again. */
  reportFault(source: Source, what: string | null): void;
  /** Runs work that waits, and reports its failure like that of any other part of the adapter. */
  inBackground(work: Promise<unknown>): void;
}

/** A payload that cannot be used. The route answers 400 with this message. */
export class BadPayload extends Error {}
