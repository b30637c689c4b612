import { judge } from "../sessions/judge.ts";
import {
  type Conversation,
  heardAt,
  isMidTurn,
  type Row,
  shownOf,
  subjectOf,
} from "../sessions/row.ts";
import type { Fact, Signal } from "../sessions/signal.ts";
import { TERMINAL_TIME_GRAIN_MS } from "../watch/terminal-times.ts";
import type { AgentProcesses } from "./agent-processes.ts";
import type { World } from "./world.ts";

const SILENCE_MS = 60_000;

export function deathOf(row: Row, processes: AgentProcesses, at: number): Signal {
  const leader = row.surroundings.terminal?.leader;
  // An agent with no terminal of its own, as in an editor, has none that could have been closed.
  const terminalExists = !leader || processes.lives(leader);
  return { subject: subjectOf(row), at, source: "process", fact: { kind: "died", terminalExists } };
}

/** The local processes whose death would change a row. */
export function pidsOf(rows: Iterable<Row>): number[] {
  const pids = new Set<number>();
  for (const { host, death, process, conversations } of rows) {
    if (host !== null || death) continue;
    if (process) pids.add(process.pid);
    for (const { details } of conversations) if (details.server) pids.add(details.server.pid);
  }
  return [...pids];
}

/** What follows for a conversation from the death of the server that ran it. */
export function serverDeath(row: Row, { id, evidence }: Conversation, at: number): Signal[] {
  const facts: Fact[] = [
    { kind: "status", status: null },
    { kind: "details", details: { server: null } },
    { kind: "tasks", tasks: [] },
  ];
  if (!evidence.closed && isMidTurn(judge(evidence, at).state))
    facts.push({ kind: "worked" }, { kind: "ended", outcome: "crashed" });
  else if (!row.process) facts.push({ kind: "closed", leaving: true });
  return facts.map((fact) => ({ subject: subjectOf(row, id), at, source: "process", fact }));
}

/** A working agent draws a spinner, so a minute with no signal and no output means that its turn's end was missed. */
export function silenceOf(row: Row, world: World, awakeSince: number, now: number): Signal | null {
  if (row.shown.state !== "working") return null;
  const { terminal, headless } = row.surroundings;
  if (!terminal?.tty || headless || shownOf(row)?.evidence.reading) return null;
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
