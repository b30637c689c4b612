import type { Agent } from "../agents/agent.ts";
import { AGENTS, labelOf } from "../agents/catalog.ts";
import { factsOfReport, parseReport } from "../agents/custom.ts";
import type { Rules } from "../sessions/attention.ts";
import type { Reading } from "../sessions/evidence.ts";
import { Roster, type RosterListener } from "../sessions/roster.ts";
import { type Row, subjectOf } from "../sessions/row.ts";
import type { Fact, ProcessId, Stamp, Subject } from "../sessions/signal.ts";
import { AgentProcesses, idOf } from "./agent-processes.ts";
import { deathOf, pidsOf, serverDeath, silenceOf } from "./liveness.ts";
import { type HookRequest, originOf, terminalOfCall } from "./origin.ts";
import { Runner } from "./runner.ts";
import type { World } from "./world.ts";

/** How long a status from before a restart stands without being read again. */
const RESTORED_STATUS_MS = 4000;

/** Joins the agents' adapters and the process table to the roster. */
export class Engine {
  readonly roster: Roster;
  readonly processes: AgentProcesses;
  readonly runners = new Map<string, Runner>();
  startedAt: number;
  /** Time asleep is not silence. */
  awakeSince: number;
  private restored = new Set<Reading | null>();
  private readonly ticking: Runner[];
  /** The processes that the rows depend on; null after a change. */
  private pids: number[] | null = null;
  private passes = 0;
  private settling = false;

  constructor(
    readonly world: World,
    rules: Rules,
    listener: RosterListener,
    agents: readonly Agent[] = AGENTS,
  ) {
    this.startedAt = this.awakeSince = world.now();
    this.roster = new Roster(rules, labelOf, listener);
    this.processes = new AgentProcesses(world.table, world.root);
    for (const agent of agents) this.runners.set(agent.name, new Runner(agent, this));
    this.ticking = [...this.runners.values()].filter(({ adapter }) => adapter.tick);
  }

  /** `setBackMs` is negative if the clock was set back since the rows were stored. */
  start(stored: readonly Row[], setBackMs = 0): void {
    for (const row of stored) this.roster.restore(row);
    if (setBackMs < 0) this.roster.shift(setBackMs);
    this.restored = new Set(
      stored.flatMap((row) => row.conversations.flatMap(({ evidence }) => evidence.reading ?? [])),
    );
    for (const row of stored) {
      for (const { id, details, evidence } of row.death ? [] : row.conversations) {
        const file = evidence.closed ? undefined : details.transcript;
        if (file)
          this.runners
            .get(row.agent)
            ?.guard((adapter) => adapter.resume?.(subjectOf(row, id), file));
      }
      // Nobody was there to hear a goodbye, so a death while Beckon was away is taken for an exit.
      if (this.hasDied(row))
        this.emit(subjectOf(row), { at: this.startedAt, source: "process" }, [
          { kind: "died", terminalExists: false },
        ]);
    }
    this.reconcile();
  }

  hook(named: Agent, request: HookRequest): void {
    const { agent, process, server } = originOf(this.processes, named, request);
    const runner = this.runners.get(agent.name);
    const at = this.world.now();
    const subject = runner?.guard(
      (adapter) => adapter.hook({ ...request, process, server, at }),
      true,
    );
    if (runner && subject) runner.health.lastHookAt = at;
    if (subject && !server) this.placeByCall(subject, request, at);
    this.settle();
  }

  report(request: HookRequest): void {
    const report = parseReport(request.payload);
    const { pid, session } = report;
    const { host } = request;
    const local = host === null && pid ? this.processes.line(pid)[0] : undefined;
    const process = local ? idOf(local) : host !== null && pid ? { pid, start: "" } : null;
    const subject = { agent: "custom", host, conversation: session, process };
    const closed = this.roster.find(subject)?.conversations.find(({ id }) => id === session)
      ?.evidence.closed;
    const stamp = { at: this.world.now(), source: "hook" } as const;
    this.emit(subject, stamp, factsOfReport(report, !!closed));
    this.placeByCall(subject, request, stamp.at);
    this.settle();
  }

  /** Makes a row for a process, before anything reports on it. */
  found(agent: string, process: ProcessId): Row | undefined {
    const subject = { agent, host: null, conversation: null, process };
    this.emit(subject, { at: this.world.now(), source: "process" }, [{ kind: "found" }]);
    return this.roster.find(subject);
  }

  emit(named: Subject, { at, source }: Stamp, facts: readonly Fact[]): void {
    const subject = facts.length > 0 && this.withoutDeadProcess(named);
    if (!subject) return;
    const now = this.world.now();
    this.pids = null;
    for (const fact of facts) {
      const row = this.roster.apply({ subject, at: Math.min(at, now), source, fact }, now);
      if (row?.process && row.host === null && row.placedFor !== row.process.pid)
        this.placeByProcess(row, row.process, now);
    }
    if (this.settling) return;
    this.settling = true;
    queueMicrotask(() => this.settle());
  }

  settle(): void {
    this.settling = false;
    this.roster.settle(this.world.now());
  }

  /** Every half second. */
  tick(): void {
    this.world.files.poll(false);
    this.pids ??= pidsOf(this.roster.rows);
    if (!this.world.table.allExist(this.pids))
      this.checkProcesses((process) => this.processes.lives(process));
    for (const runner of this.ticking) runner.guard((adapter) => adapter.tick?.());
    this.settle();
  }

  /** Every five seconds. */
  reconcile(): void {
    const pass = this.passes++;
    const running = this.processes.scan(pass % 12 === 0);
    this.checkProcesses((process) => this.processes.livedAtScan(process));
    for (const runner of this.runners.values()) runner.guard((adapter) => adapter.reconcile?.());
    for (const [agent, all] of running) {
      this.runners.get(agent.name)?.guard(() => {
        for (const process of all)
          if (!this.roster.directory.withProcess(null, process))
            this.found(agent.name, idOf(process));
      });
    }
    // File events can be lost.
    if (pass % 3 === 0) this.world.files.poll(true);
    if (this.restored.size > 0 && this.world.now() - this.startedAt > RESTORED_STATUS_MS)
      this.dropRestoredStatus();
    this.settle();
  }

  shift(byMs: number): void {
    this.roster.shift(byMs);
    this.startedAt += byMs;
    this.awakeSince += byMs;
  }

  stop(): void {
    for (const runner of this.runners.values()) runner.guard((adapter) => adapter.stop?.());
  }

  /** A late word must not give a dead process a row. It still counts for a conversation that has outlived the process. */
  private withoutDeadProcess(subject: Subject): Subject | null {
    const { host, process } = subject;
    if (
      host !== null ||
      !process ||
      this.roster.directory.withProcess(host, process) ||
      this.processes.lives(process)
    )
      return subject;
    return this.roster.directory.withConversation(subject)?.process === null
      ? { ...subject, process: null }
      : null;
  }

  private hasDied({ host, process, death }: Row): boolean {
    return host === null && !death && process !== null && !this.processes.lives(process);
  }

  private checkProcesses(lives: (process: ProcessId) => boolean): void {
    this.pids = null;
    const now = this.world.now();
    for (const row of this.roster.rows) {
      if (row.host !== null || row.death) continue;
      const { process } = row;
      if (process && !lives(process)) {
        this.runners.get(row.agent)?.guard((adapter) => adapter.processDied?.(process));
        this.roster.apply(deathOf(row, this.processes, now), now);
      }
      for (const conversation of row.conversations) {
        const { server } = conversation.details;
        if (!server || lives(server)) continue;
        for (const signal of serverDeath(row, conversation, now)) this.roster.apply(signal, now);
      }
      const silence = !row.death && silenceOf(row, this.world, this.awakeSince, now);
      if (silence) this.roster.apply(silence, now);
    }
  }

  private dropRestoredStatus(): void {
    const stamp = { at: this.world.now(), source: "status" } as const;
    for (const row of this.roster.rows) {
      for (const { id, evidence } of row.conversations) {
        if (this.restored.has(evidence.reading))
          this.emit(subjectOf(row, id), stamp, [{ kind: "status", status: null }]);
      }
    }
    this.restored.clear();
  }

  private placeByProcess(row: Row, process: ProcessId, now: number): void {
    row.placedFor = process.pid;
    const seen = this.processes.surroundingsOf(process);
    const surroundings = {
      ...seen,
      ...row.surroundings,
      ...(seen.terminal ? { terminal: seen.terminal } : {}),
    };
    this.roster.apply(
      {
        subject: subjectOf(row),
        at: now,
        source: "process",
        fact: { kind: "placed", surroundings },
      },
      now,
    );
    this.inheritFromWrapper(row, process);
    const parent = seen.parent && this.world.table.get(seen.parent.pid);
    const above = parent && this.processes.recognized(parent)?.agent;
    if (parent && above) this.found(above.name, idOf(parent));
  }

  /** `beckon run -- npx AGENT` makes a row for the wrapper. The agent below it takes that row's place. */
  private inheritFromWrapper(row: Row, { pid }: ProcessId): void {
    const above = this.processes
      .line(pid)
      .map((info) => this.roster.directory.withProcess(null, info));
    const wrapper = above.find(
      (other) => other !== row && other?.agent === "custom" && other.conversations.length === 0,
    );
    if (!wrapper) return;
    row.marks = { ...wrapper.marks, ...row.marks };
    this.roster.remove(wrapper);
  }

  /** A hook sees the agent's variables also where the system does not show them. */
  private placeByCall(subject: Subject, request: HookRequest, at: number): void {
    if (request.pid === null && Object.keys(request.env).length === 0) return;
    const row = this.roster.find(subject);
    const known = row?.surroundings.terminal;
    if (
      !row ||
      (known && Object.entries(request.env).every(([name, value]) => known.env[name] === value))
    )
      return;
    const terminal =
      known && row.process
        ? { ...known, env: { ...known.env, ...request.env } }
        : terminalOfCall(this.processes, request);
    this.emit(subject, { at, source: "hook" }, [{ kind: "placed", surroundings: { terminal } }]);
  }
}
