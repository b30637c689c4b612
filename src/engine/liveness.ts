import { judge } from "../sessions/judge.ts";
import { heardAt, inTurn, type Row, shownOf, subjectOf } from "../sessions/row.ts";
import type { Signal } from "../sessions/signal.ts";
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

/** What follows for the row's conversations from the death of a server that ran them. */
export function serverDeaths(row: Row, processes: AgentProcesses, at: number): Signal[] {
  return row.conversations.flatMap(({ id, details, evidence }): Signal[] => {
    if (!details.server || evidence.closed || processes.lives(details.server)) return [];
    const signal = (fact: Signal["fact"]): Signal => ({ subject: subjectOf(row, id), at, source: "process", fact });
    const forgotten = [
      signal({ kind: "status", status: null }),
      signal({ kind: "details", details: { server: null } }),
      signal({ kind: "tasks", tasks: [] }),
    ];
    if (inTurn(judge(evidence, at).state))
      return [...forgotten, signal({ kind: "worked" }), signal({ kind: "ended", outcome: "crashed" })];
    return row.process ? forgotten : [signal({ kind: "closed", leaving: true })];
  });
}

/** A working agent draws a spinner, so a minute with no signal and no output means that its turn's end was missed. */
export function silenceOf(row: Row, world: World, awakeSince: number, now: number): Signal | null {
  if (row.shown.state !== "working") return null;
  const { terminal, headless } = row.surroundings;
  const quietSince = Math.max(heardAt(row), awakeSince);
  if (!terminal?.tty || headless || now - quietSince < SILENCE_MS || shownOf(row)?.evidence.reading) return null;
  const times = world.terminalTimes(terminal.tty);
  if (!times || now - times.outputAt < SILENCE_MS + TERMINAL_TIME_GRAIN_MS) return null;
  return { subject: subjectOf(row, row.shown.conversation), at: now, source: "terminal", fact: { kind: "fell-silent" } };
}
