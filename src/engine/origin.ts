import type { Agent, HookCall } from "../agents/agent.ts";
import { AGENTS } from "../agents/catalog.ts";
import type { ProcessId, Terminal } from "../sessions/signal.ts";
import { lineage, type ProcessInfo } from "../system/processes.ts";
import { type AgentProcesses, idOf } from "./agent-processes.ts";

/** A hook as it came over HTTP. */
export interface HookRequest extends Pick<HookCall, "event" | "payload" | "env" | "host"> {
  /** A process at or below the agent. */
  pid: number | null;
}

export interface Origin {
  /** The agent that really runs, which may have borrowed another's hooks. */
  agent: Agent;
  process: ProcessId | null;
  server: ProcessId | null;
}

const SHELLS = /^-?((ba|da|z|k|fi|a)?sh|cmd|powershell|pwsh|env|timeout|hook)(\.exe)?$/i;

/** Who made a hook call. Ancestry decides, since variables are inherited. */
export function originOf(processes: AgentProcesses, named: Agent, request: HookRequest): Origin {
  const borrower = (): Agent | undefined =>
    BORROWED.includes(named.name)
      ? AGENTS.find((each) => each.ranOthersHook?.(request))
      : undefined;
  if (request.host !== null) {
    const agent = borrower() ?? named;
    const pid = agent.program.plugin ? request.pid : statedPid(agent, request);
    return { agent, process: pid ? { pid, start: "" } : null, server: null };
  }
  const line = request.pid ? processes.line(request.pid) : [];
  // A shared server leaves the tree of the terminal that started it.
  const whole =
    request.pid && line.length === 0 ? lineage(processes.table, request.pid).slice(0, 4) : line;
  const index = whole.findIndex((info) => processes.recognized(info));
  const nearest = whole[index];
  const as = nearest && processes.recognized(nearest);
  if (nearest && as?.agent === named && as.role === "server")
    return { agent: named, process: null, server: idOf(nearest) };
  const runs =
    as &&
    whole === line &&
    (as.agent === named || (as.agent.ranOthersHook && BORROWED.includes(named.name)));
  const agent = (runs && as.agent) || borrower() || named;
  const stated = statedPid(agent, request);
  const own = runs
    ? line.slice(index)
    : agent.program.plugin
      ? line
      : stated
        ? processes.line(stated)
        : unrecognized(processes, line);
  const found = processes.outermost(own);
  return { agent, process: found ? idOf(found) : null, server: null };
}

/** The terminal of a call whose agent's process is not known. */
export function terminalOfCall(
  processes: AgentProcesses,
  { pid, env, host }: HookRequest,
): Terminal {
  const caller = pid && host === null ? processes.line(pid).find(({ tty }) => tty) : undefined;
  return caller ? processes.terminalOf(caller, env) : { tty: null, leader: null, env };
}

/** The agents whose settings others read too. */
const BORROWED = ["claude", "cursor"];

function statedPid({ program }: Agent, { env }: HookRequest): number | null {
  const value = env[program.pidVariable ?? ""] ?? "";
  return /^[1-9]\d{0,8}$/.test(value) ? Number(value) : null;
}

/** An agent under a name of its own is the first ancestor that is no shell, if it sits in a terminal. */
function unrecognized(processes: AgentProcesses, line: ProcessInfo[]): ProcessInfo[] {
  const first = line.find(({ name }) => !SHELLS.test(name));
  return first?.tty && !processes.recognized(first) ? [first] : [];
}
