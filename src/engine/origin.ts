import type { Agent, HookCall } from "../agents/agent.ts";
import { AGENTS } from "../agents/catalog.ts";
import type { ProcessId, Terminal } from "../sessions/signal.ts";
import { lineage, type ProcessInfo } from "../system/processes.ts";
import { type AgentProcesses, idOf } from "./agent-processes.ts";

/** A hook as it came over HTTP. */
export interface HookRequest extends Pick<HookCall, "event" | "payload" | "env" | "host"> {
  /** A process at or below the agent. */
  pid: number | null;
  /** The hook's nearest ancestors, by the pids that they have where the hook ran. */
  ancestors?: readonly ProcessId[];
}

export interface Origin {
  /** The agent that really runs, which may have borrowed another's hooks. */
  agent: Agent;
  process: ProcessId | null;
  server: ProcessId | null;
}

const SHELLS = /^-?((ba|da|z|k|fi|a)?sh|cmd|powershell|pwsh|env|timeout|hook)(\.exe)?$/i;

/** How far above a hook a shared server can be: the hook, its shells and the server. */
const SERVER_DEPTH = 4;

/** Who made a hook call. Ancestry decides, since variables are inherited. */
export function originOf(processes: AgentProcesses, named: Agent, request: HookRequest): Origin {
  if (request.host !== null) return remoteOrigin(named, request);
  const line = request.pid ? processes.line(request.pid) : [];
  const server = serverAbove(processes, named, request.pid, line);
  if (server) return { agent: named, process: null, server };

  const index = line.findIndex((info) => processes.recognized(info));
  const nearest = line[index] && processes.recognized(line[index])?.agent;
  const borrowsHooks = named.sharesHooks && nearest?.sentSharedHook !== undefined;
  const nearestMadeCall = nearest && (nearest === named || borrowsHooks);
  const agent = nearestMadeCall ? nearest : claimedAgent(named, request);
  const fromAgentUp = nearestMadeCall
    ? line.slice(index)
    : lineOfUnrecognized(processes, agent, request, line);
  const found = processes.outermost(fromAgentUp);
  return { agent, process: found ? idOf(found) : null, server: null };
}

/** A process of a host that sends hooks alone, whose start time is not known. */
export function remoteProcess(pid: number): ProcessId {
  return { pid, start: "" };
}

/** The terminal of a call whose agent's process is not known. */
export function terminalOfCall(
  processes: AgentProcesses,
  { pid, env, host }: HookRequest,
): Terminal {
  const caller = pid && host === null ? processes.line(pid).find(({ tty }) => tty) : undefined;
  return caller ? processes.terminalOf(caller, env) : { tty: null, leader: null, env };
}

function remoteOrigin(named: Agent, request: HookRequest): Origin {
  const agent = claimedAgent(named, request);
  const pid = agent.program.plugin ? request.pid : statedPid(agent, request);
  return { agent, process: pid ? remoteProcess(pid) : null, server: null };
}

/** The agent that made the call, going by what the call carries. */
function claimedAgent(named: Agent, request: HookRequest): Agent {
  const borrower = named.sharesHooks && AGENTS.find((agent) => agent.sentSharedHook?.(request));
  return borrower || named;
}

/** The agent's shared server, if that is the nearest agent process above the caller. */
function serverAbove(
  processes: AgentProcesses,
  named: Agent,
  pid: number | null,
  line: readonly ProcessInfo[],
): ProcessId | null {
  // A shared server leaves the tree of the terminal that started it, and so the process root.
  const outsideRoot = pid !== null && line.length === 0;
  const ancestors = outsideRoot ? lineage(processes.table, pid).slice(0, SERVER_DEPTH) : line;
  const nearest = ancestors.find((info) => processes.recognized(info));
  const as = nearest && processes.recognized(nearest);
  return nearest && as?.agent === named && as.role === "server" ? idOf(nearest) : null;
}

function statedPid({ program }: Agent, { env }: HookRequest): number | null {
  const value = env[program.pidVariable ?? ""] ?? "";
  return /^[1-9]\d{0,8}$/.test(value) ? Number(value) : null;
}

/** The agent's process and its ancestors, where the agent runs under a name of the user's own. */
function lineOfUnrecognized(
  processes: AgentProcesses,
  agent: Agent,
  request: HookRequest,
  callerLine: ProcessInfo[],
): ProcessInfo[] {
  if (agent.program.plugin) return callerLine;
  const stated = statedPid(agent, request);
  if (stated) return processes.line(stated);
  // The last resort is the first ancestor that is no shell, if it sits in a terminal.
  const first = callerLine.find(({ name }) => !SHELLS.test(name));
  return first?.tty && !processes.recognized(first) ? [first] : [];
}
