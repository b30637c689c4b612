import type { Agent, RunningAgent } from "../agents/agent.ts";
import { programName, type Recognized, recognize } from "../agents/recognize.ts";
import type { ProcessId, Surroundings, Terminal } from "../sessions/signal.ts";
import { keepOnly, lineage, type ProcessInfo, type ProcessTable } from "../system/processes.ts";
import { TERMINAL_VARIABLES } from "../terminals/place.ts";

export const idOf = ({ pid, start }: ProcessId): ProcessId => ({ pid, start });

interface Known extends Pick<ProcessInfo, "start" | "name"> {
  as: Recognized | null;
  /** What its command line calls it. Unset where that is not read. */
  program?: string;
  /** The first word of that line. */
  file?: string | undefined;
  /** It cannot become an agent, so searches pass over it. */
  skipped?: boolean;
  outsideRoot?: boolean;
  /** False for an agent's process that is not to be a row. */
  running?: RunningAgent | false;
}

/**
 * Which processes are agents, and how they stand to each other. With a `root`, only its descendants
 * are looked at.
 */
export class AgentProcesses {
  private readonly known = new Map<number, Known>();
  private readonly scanned = new Map<number, string>();
  /** The agents' servers and utilities: those of the last search, and those met since. */
  private readonly others = new Map<number, Known>();
  private found = new Map<Agent, RunningAgent[]>();
  private reissues: number | undefined;

  constructor(
    readonly table: ProcessTable,
    private readonly root: number | null,
  ) {}

  lives({ pid, start }: ProcessId): boolean {
    return this.table.get(pid)?.start === start;
  }

  /** Spares a second reading of the processes that the last search has read. */
  livedAtScan(process: ProcessId): boolean {
    return this.scanned.get(process.pid) === process.start || this.lives(process);
  }

  /**
   * The living process that knows itself by this pid and start time. In a sandbox it has another
   * pid than here, and then only the processes of the last search are tried.
   */
  findBySandboxPid({ pid, start }: ProcessId): ProcessId | undefined {
    if (this.lives({ pid, start })) return { pid, start };
    for (const [outer, known] of this.known) {
      const isMatch = known.start === start && this.table.innerPids?.(outer).includes(pid);
      if (isMatch) return { pid: outer, start };
    }
    return undefined;
  }

  /** The process and its ancestors below the root; none if it is not below it. */
  line(pid: number): ProcessInfo[] {
    const line = lineage(this.table, pid);
    if (this.root === null) return line;
    const rootIndex = line.findIndex((info) => info.pid === this.root);
    return rootIndex < 0 ? [] : line.slice(0, rootIndex);
  }

  recognized(info: ProcessInfo): Recognized | null {
    return this.examine(info).as;
  }

  private examine({ pid, start, name }: ProcessInfo): Known {
    const before = this.known.get(pid);
    // The name changes when a process goes on to run another program.
    if (before?.start === start && before.name === name && !before.outsideRoot) return before;
    const argv = this.table.argv(pid);
    const known = {
      start,
      name,
      as: recognize(argv, name),
      program: programName(argv),
      file: argv[0],
    };
    this.known.set(pid, known);
    // A server's or a utility's first hook can come before any search has seen it.
    if (known.as && known.as.role !== "terminal") this.others.set(pid, known);
    return known;
  }

  /** The first of a line, or the launcher that started it: the terminal's job is the outermost. */
  outermost(line: readonly ProcessInfo[]): ProcessInfo | undefined {
    const [first, parent] = line;
    if (!first || !parent) return first;
    const self = this.recognized(first);
    const above = this.recognized(parent);
    if (!above || above.agent !== self?.agent) return first;
    const isLauncher = above.scripted && parent.session === first.session;
    // An agent may run each of its plugins in a child process.
    const runsPlugin = self.role === "utility" && self.agent.program.plugin;
    return isLauncher || runsPlugin ? this.outermost(line.slice(1)) : first;
  }

  running(agent: Agent): RunningAgent[] {
    return this.found.get(agent) ?? [];
  }

  /** The agent's known processes that are no terminal sessions. */
  auxiliaries(agent: Agent, role: "server" | "utility"): RunningAgent[] {
    return [...this.others].flatMap(([pid, { start, as, file }]) =>
      as?.agent === agent && as.role === role && this.line(pid)[0]?.start === start
        ? { pid, start, file, args: as.args, cwd: this.table.cwd(pid) }
        : [],
    );
  }

  /** The processes of the last search that are no agents and bear one of these names. */
  named(names: readonly string[]): { process: ProcessId; name: string }[] {
    if (names.length === 0) return [];
    const nameOf = (known: Known | undefined) =>
      known?.program && !known.as
        ? names.find((name) => name === known.program || name === known.name)
        : undefined;
    return [...this.known].flatMap(([pid, known]) => {
      const name = nameOf(known);
      const info = name && this.table.get(pid);
      const isOwnHelper = info && nameOf(this.known.get(info.parent)) === name;
      return info && !isOwnHelper ? { process: idOf(info), name } : [];
    });
  }

  /**
   * Searches the whole table for the agents' terminal processes. A process that was no agent at two
   * searches, and has no terminal in which it could become one, is skipped until `forgetSkips`,
   * for as long as the table can tell that its pid has not been given out again.
   */
  scan(): Map<Agent, RunningAgent[]> {
    const pids = this.table.pids();
    if (this.known.size > pids.length) keepOnly(this.known, pids);
    this.forgetSkipsOfReissued();
    this.found = new Map();
    this.scanned.clear();
    this.others.clear();
    for (const pid of pids) {
      const before = this.known.get(pid);
      const info = before?.skipped ? undefined : this.table.get(pid);
      if (!info) continue;
      this.scanned.set(pid, info.start);
      const unchanged = before?.start === info.start && before.name === info.name;
      const known = unchanged ? before : this.examineInScope(info);
      known.skipped = unchanged && !known.as && !info.tty && !!this.table.settled?.(pid);
      if (known.as && known.as.role !== "terminal") this.others.set(pid, known);
      if (known.as?.role !== "terminal") continue;
      known.running ??= this.asRunning(info, known.as);
      if (known.running)
        this.found.set(known.as.agent, [...this.running(known.as.agent), known.running]);
    }
    return this.found;
  }

  /** A skipped pid may be another process's by now. */
  forgetSkips(): void {
    for (const known of this.known.values()) known.skipped = false;
  }

  private forgetSkipsOfReissued(): void {
    const reissues = this.table.reissues?.();
    if (reissues === this.reissues) return;
    this.reissues = reissues;
    for (const [pid, known] of this.known)
      known.skipped &&= this.table.settled?.(pid)?.start === known.start;
  }

  /** The command line of a process outside the root is never read. */
  private examineInScope(info: ProcessInfo): Known {
    if (this.root === null || this.line(info.pid).length > 0) return this.examine(info);
    const known = { start: info.start, name: info.name, as: null, outsideRoot: true };
    this.known.set(info.pid, known);
    return known;
  }

  private asRunning(info: ProcessInfo, { agent, args }: Recognized): RunningAgent | false {
    const [self, parent] = this.line(info.pid);
    // An agent's helpers bear its name. A real session below another is known from its hooks.
    const isHelper = parent && this.recognized(parent)?.agent === agent;
    if (!self || isHelper) return false;
    return { ...idOf(info), args, cwd: this.table.cwd(info.pid) };
  }

  surroundingsOf({ pid }: ProcessId): Surroundings {
    const [self, ...ancestors] = this.line(pid);
    if (!self) return {};
    const as = this.recognized(self);
    const cwd = this.table.cwd(pid);
    const headless = as?.agent.program.headless?.test(as.args);
    const starter = ancestors[0] && this.recognized(ancestors[0]);
    // A daemon's job has a terminal that nobody sees, and whoever started the daemon does not
    // drive it.
    const isUnderDaemon = starter?.role === "server" && starter.agent === as?.agent;
    const isJob = isUnderDaemon && self.tty !== null && !headless;
    if (isJob) return { viewer: null, ...(cwd ? { cwd } : {}) };
    const above = ancestors.findIndex((info) => this.recognized(info)?.role === "terminal");
    const parent = above < 0 ? undefined : this.outermost(ancestors.slice(above));
    return {
      terminal: this.terminalOf(self, this.table.env(pid, TERMINAL_VARIABLES)),
      ...(cwd ? { cwd } : {}),
      ...(headless ? { headless } : {}),
      ...(parent ? { parent: idOf(parent) } : {}),
    };
  }

  terminalOf({ tty, session, parent }: ProcessInfo, env: Terminal["env"]): Terminal {
    const leader = this.table.get(session || parent);
    // Windows has no terminal devices or sessions. There the parent stands for the terminal.
    const hasTerminal = tty !== null || session === 0;
    return { tty, leader: leader && hasTerminal ? idOf(leader) : null, env };
  }
}
