import type { Roster } from "../sessions/roster.ts";
import { type Row, subjectOf } from "../sessions/row.ts";
import type { Fact, ProcessId, Stamp, Subject } from "../sessions/signal.ts";
import { type AgentProcesses, idOf } from "./agent-processes.ts";
import { Forgotten } from "./forgotten.ts";
import { Overflow } from "./overflow.ts";
import type { World } from "./world.ts";

/** Puts facts into the roster, and reads the surroundings of each process that is new to a row. */
export class Intake {
  private readonly forgotten: Forgotten;
  private readonly overflow = new Overflow((process) => this.processes.lives(process));
  private settlesSoon = false;

  constructor(
    private readonly world: World,
    private readonly roster: Roster,
    private readonly processes: AgentProcesses,
    private readonly onFacts: () => void,
  ) {
    this.forgotten = new Forgotten(world);
  }

  /** The roster settles once the caller is done, so facts read together are judged together. */
  emit(named: Subject, { at, source }: Stamp, facts: readonly Fact[]): void {
    const subject = facts.length > 0 && this.withoutDeadProcess(named);
    if (!subject) return;
    const isOnlyFound = facts[0]?.kind === "found";
    if (isOnlyFound && subject.process && this.forgotten.has(subject.process)) return;
    const now = this.world.now();
    this.onFacts();
    this.roster.makeRoomFor(subject, facts);
    const signals = facts.map((fact) => ({ subject, at: Math.min(at, now), source, fact }));
    const process = subject.host === null && subject.process;
    if (process && this.roster.hasRoomFor(subject)) {
      const held = this.overflow.take(process);
      if (held && !this.roster.withProcess(null, process)) this.roster.admit(held, now);
    } else if (process && source !== "hook") {
      // A hook is refused instead, since it has a sender who can be told.
      for (const signal of signals) this.overflow.hold(process, signal, now);
      return;
    }
    for (const signal of signals) {
      const row = this.roster.apply(signal, now);
      const localProcess = row?.host === null && row.process;
      if (localProcess && row.placedFor !== localProcess.pid) this.place(row, localProcess, now);
    }
    this.settleSoon();
  }

  /** Makes a row for a process, before anything reports on it. */
  found(agent: string, process: ProcessId): Row | undefined {
    const subject = { agent, host: null, conversation: null, process };
    this.emit(subject, { at: this.world.now(), source: "process" }, [{ kind: "found" }]);
    return this.roster.find(subject);
  }

  /** Removes a row until its next signal. */
  forget(row: Row): void {
    this.forgotten.add(row);
    this.roster.remove(row);
  }

  /** Tells whose window shows a session that runs elsewhere, or with null that none does. */
  showIn(subject: Subject, viewer: ProcessId | null): void {
    const seen = viewer ? this.processes.surroundingsOf(viewer) : {};
    const { terminal = { tty: null, leader: null, env: {} }, parent } = seen;
    // With no process of its own, a session is driven by whichever agent drives its viewer.
    const surroundings = { viewer, terminal, ...(parent && !subject.process ? { parent } : {}) };
    const stamp = { at: this.world.now(), source: "process" } as const;
    this.emit(subject, stamp, [{ kind: "placed", surroundings }]);
  }

  /**
   * Takes away a process's row. The successor gets it, with its number and marks, if it has none.
   */
  release(process: ProcessId, successor?: ProcessId): void {
    const row = this.roster.withProcess(null, process);
    if (!row) return;
    if (successor && !this.roster.withProcess(null, successor)) this.roster.rebind(row, successor);
    else this.roster.remove(row);
    this.onFacts();
    this.settleSoon();
  }

  private settleSoon(): void {
    if (this.settlesSoon) return;
    this.settlesSoon = true;
    queueMicrotask(() => {
      this.settlesSoon = false;
      this.roster.settle(this.world.now());
    });
  }

  /**
   * A late signal must not give a dead process a new row. It still counts for a conversation that
   * has outlived the process.
   */
  private withoutDeadProcess(subject: Subject): Subject | null {
    const { host, process } = subject;
    if (host !== null || !process) return subject;
    const hasRow = this.roster.withProcess(host, process) !== undefined;
    if (hasRow || this.processes.lives(process)) return subject;
    const outlived = this.roster.withConversation(subject)?.process === null;
    return outlived ? { ...subject, process: null } : null;
  }

  private place(row: Row, process: ProcessId, now: number): void {
    this.roster.markPlaced(row, process.pid);
    const seen = this.processes.surroundingsOf(process);
    // What the agent has reported outranks the process table, except for the terminal.
    const surroundings = {
      ...seen,
      ...row.surroundings,
      ...(seen.terminal ? { terminal: seen.terminal } : {}),
    };
    const fact = { kind: "placed", surroundings } as const;
    this.roster.apply({ subject: subjectOf(row), at: now, source: "process", fact }, now);
    this.replaceWrapper(row, process);
    const parent = seen.parent && this.world.table.get(seen.parent.pid);
    const parentAgent = parent && this.processes.recognized(parent)?.agent;
    if (parent && parentAgent) this.found(parentAgent.name, idOf(parent));
  }

  /** `beckon run -- npx AGENT` makes a row for the wrapper. The agent below it takes its place. */
  private replaceWrapper(row: Row, { pid }: ProcessId): void {
    const isWrapper = (other: Row | undefined): boolean =>
      other !== row && other?.agent === "custom" && other.conversations.length === 0;
    const wrapper = this.processes
      .line(pid)
      .map((info) => this.roster.withProcess(null, info))
      .find(isWrapper);
    if (wrapper) this.roster.replaceWrapper(wrapper, row);
  }
}
