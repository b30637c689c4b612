import { judge } from "../sessions/judge.ts";
import {
  type Conversation,
  heardAt,
  isMidTurn,
  type Row,
  shownOf,
  standInOf,
  subjectOf,
} from "../sessions/row.ts";
import type { Fact, ProcessId, Signal } from "../sessions/signal.ts";
import { TERMINAL_TIME_GRAIN_MS } from "../watch/terminal-times.ts";
import type { AgentProcesses } from "./agent-processes.ts";
import type { EngineParts } from "./parts.ts";
import type { Runners } from "./runner.ts";
import type { World } from "./world.ts";

const SILENCE_MS = 60_000;

/** Notices the ends that no agent reports: a dead process, a dead server, a silent terminal. */
export class Liveness {
  /** The processes that the rows depend on. Null when they have to be listed again. */
  private pids: number[] | null = null;
  /** Time asleep is not silence. */
  private awakeSince: number;

  constructor(
    private readonly parts: EngineParts,
    private readonly runners: Runners,
  ) {
    this.awakeSince = parts.world.now();
  }

  rowsChanged(): void {
    this.pids = null;
  }

  woke(): void {
    this.awakeSince = this.parts.world.now();
  }

  shift(byMs: number): void {
    this.awakeSince += byMs;
  }

  checkIfAnyPidIsGone(): void {
    const { world, roster, processes } = this.parts;
    this.pids ??= pidsOf(roster.rows);
    if (!world.table.allExist(this.pids)) this.check((process) => processes.lives(process));
  }

  /** A suspended agent says nothing of it. Only those in mid-turn are worth the reading. */
  checkSuspended(): void {
    const { world, roster } = this.parts;
    for (const row of roster.rows) {
      const wasStopped = row.suspendedAt !== undefined;
      const matters = wasStopped || isMidTurn(row.shown.state);
      if (!matters || !row.process || row.host !== null || row.death) continue;
      const stopped = world.table.get(row.process.pid)?.stopped ?? false;
      if (stopped === wasStopped) continue;
      const at = world.now();
      const fact = { kind: "suspended", stopped } as const;
      roster.apply({ subject: subjectOf(row), at, source: "process", fact }, at);
    }
  }

  check(lives: (process: ProcessId) => boolean): void {
    const { world, roster, processes } = this.parts;
    const now = world.now();
    this.pids = null;
    for (const row of roster.rows) {
      if (row.host !== null || row.death) continue;
      const { process } = row;
      if (process && !lives(process)) {
        this.runners.named(row.agent)?.guard((adapter) => adapter.processDied?.(process));
        roster.apply(deathOf(row, processes, now), now);
      }
      for (const conversation of row.conversations) {
        const { server } = conversation.details;
        if (!server || lives(server)) continue;
        for (const signal of serverDeath(row, conversation, now)) roster.apply(signal, now);
      }
      for (const signal of terminalClosing(row, lives, now)) roster.apply(signal, now);
      const silence = !row.death && silenceOf(row, world, this.awakeSince, now);
      if (silence) roster.apply(silence, now);
    }
  }
}

/** It closes the conversations and reports no death, since a later report may take them up. */
function terminalClosing(row: Row, lives: (process: ProcessId) => boolean, at: number): Signal[] {
  const shell = standInOf(row);
  if (!shell || lives(shell)) return [];
  const fact = { kind: "closed", leaving: true } as const;
  return row.conversations.map(({ id }) => ({
    subject: subjectOf(row, id),
    at,
    source: "process",
    fact,
  }));
}

function deathOf(row: Row, processes: AgentProcesses, at: number): Signal {
  const leader = row.surroundings.terminal?.leader;
  // An agent with no terminal of its own, as in an editor, has none that could have been closed.
  const terminalExists = !leader || processes.lives(leader);
  return { subject: subjectOf(row), at, source: "process", fact: { kind: "died", terminalExists } };
}

/** The local processes whose death would change a row. */
function pidsOf(rows: Iterable<Row>): number[] {
  const pids = new Set<number>();
  for (const row of rows) {
    const { host, death, conversations } = row;
    if (host !== null || death) continue;
    const process = row.process ?? standInOf(row);
    if (process) pids.add(process.pid);
    for (const { details } of conversations) if (details.server) pids.add(details.server.pid);
  }
  return [...pids];
}

/** What follows for a conversation from the death of the server that ran it. */
function serverDeath(row: Row, { id, evidence }: Conversation, at: number): Signal[] {
  const facts: Fact[] = [
    { kind: "status", status: null },
    { kind: "details", details: { server: null } },
    { kind: "tasks", tasks: [] },
  ];
  const wasInTurn = !evidence.closed && isMidTurn(judge(evidence, at).state);
  if (wasInTurn) facts.push({ kind: "worked" }, { kind: "ended", outcome: "crashed" });
  else if (!row.process) facts.push({ kind: "closed", leaving: true });
  return facts.map((fact) => ({ subject: subjectOf(row, id), at, source: "process", fact }));
}

/**
 * A working agent draws a spinner, so a minute with no signal and no output means that the end of
 * its turn was missed.
 */
function silenceOf(row: Row, world: World, awakeSince: number, now: number): Signal | null {
  if (row.shown.state !== "working") return null;
  const { terminal, headless } = row.surroundings;
  const hasOwnStatus = Boolean(shownOf(row)?.evidence.reading);
  if (!terminal?.tty || headless || hasOwnStatus) return null;
  if (now - Math.max(heardAt(row), awakeSince) < SILENCE_MS) return null;
  const times = world.terminalTimes(terminal.tty);
  if (!times || now - times.outputAt < SILENCE_MS + TERMINAL_TIME_GRAIN_MS) return null;
  return {
    subject: subjectOf(row, row.shown.conversation),
    at: now,
    source: "terminal",
    fact: { kind: "fell-silent" },
  };
}
