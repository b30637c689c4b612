import type { Agent, RunningAgent } from "../agents/agent.ts";
import { type Recognized, recognize } from "../agents/recognize.ts";
import type { ProcessId, Surroundings, Terminal } from "../sessions/signal.ts";
import { TERMINAL_VARIABLES } from "../terminals/place.ts";
import { lineage, type ProcessInfo, type ProcessTable } from "../watch/processes.ts";

export const idOf = ({ pid, start }: ProcessId): ProcessId => ({ pid, start });

/** Which processes are agents, and how they stand to each other. With a `root`, only its descendants are looked at. */
export class AgentProcesses {
  private readonly known = new Map<number, { start: string; name: string; as: Recognized | null }>();
  private found = new Map<Agent, RunningAgent[]>();

  constructor(
    readonly table: ProcessTable,
    private readonly root: number | null,
  ) {}

  lives({ pid, start }: ProcessId): boolean {
    return this.table.get(pid)?.start === start;
  }

  /** The process and its ancestors below the root; none if it is not below it. */
  line(pid: number): ProcessInfo[] {
    const line = lineage(this.table, pid);
    return this.root === null
      ? line
      : line.slice(
          0,
          Math.max(
            0,
            line.findIndex((info) => info.pid === this.root),
          ),
        );
  }

  recognized({ pid, start, name }: ProcessInfo): Recognized | null {
    const known = this.known.get(pid);
    // The name changes when a process goes on to run another program.
    if (known?.start === start && known.name === name) return known.as;
    const as = recognize(this.table.argv(pid));
    this.known.set(pid, { start, name, as });
    return as;
  }

  /** The first of a line, or the launcher that started it: the terminal's job is the outermost. */
  outermost(line: readonly ProcessInfo[]): ProcessInfo | undefined {
    const [first, parent] = line;
    const launcher = first && parent && parent.session === first.session ? this.recognized(parent) : null;
    return first && launcher?.scripted && launcher.agent === this.recognized(first)?.agent
      ? this.outermost(line.slice(1))
      : first;
  }

  running(agent: Agent): RunningAgent[] {
    return this.found.get(agent) ?? [];
  }

  /** Searches the whole table for the agents' terminal processes. */
  scan(): Map<Agent, RunningAgent[]> {
    const all = this.table.all();
    const pids = new Set(all.map(({ pid }) => pid));
    for (const pid of this.known.keys()) if (!pids.has(pid)) this.known.delete(pid);
    this.found = new Map();
    for (const info of this.root === null ? all : descendants(all, this.root)) {
      const as = this.recognized(info);
      const parent = as && this.table.get(info.parent);
      // An agent's own helpers bear its name. A true agent below another reports, and is known from that.
      if (as?.role !== "terminal" || (parent && parent.pid !== this.root && this.recognized(parent)?.agent === as.agent))
        continue;
      const running = { ...idOf(info), args: as.args, cwd: this.table.cwd(info.pid) };
      this.found.set(as.agent, [...this.running(as.agent), running]);
    }
    return this.found;
  }

  surroundingsOf({ pid }: ProcessId): Surroundings {
    const [self, ...ancestors] = this.line(pid);
    if (!self) return {};
    const as = this.recognized(self);
    const above = ancestors.findIndex((info) => this.recognized(info)?.role === "terminal");
    const parent = above < 0 ? undefined : this.outermost(ancestors.slice(above));
    const cwd = this.table.cwd(pid);
    return {
      terminal: this.terminalOf(self, this.table.env(pid, TERMINAL_VARIABLES)),
      ...(cwd ? { cwd } : {}),
      ...(as?.agent.program.headless?.test(as.args) ? { headless: true } : {}),
      ...(parent ? { parent: idOf(parent) } : {}),
    };
  }

  terminalOf({ tty, session, parent }: ProcessInfo, env: Terminal["env"]): Terminal {
    const leader = this.table.get(session || parent);
    // Windows has no terminal devices or sessions. There the parent stands for the terminal.
    return { tty, leader: leader && (tty || !session) ? idOf(leader) : null, env };
  }
}

function descendants(all: readonly ProcessInfo[], root: number): ProcessInfo[] {
  const children = Map.groupBy(all, ({ parent }) => parent);
  const found = new Set(children.get(root));
  for (const { pid } of found) for (const child of children.get(pid) ?? []) found.add(child);
  return [...found];
}
