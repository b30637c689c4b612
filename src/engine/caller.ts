// Finds a hook's caller where the pid that it sent does not: in a sandbox, or after it has ended.
import type { Agent } from "../agents/agent.ts";
import type { ProcessId } from "../sessions/signal.ts";
import { TERMINAL_VARIABLES } from "../terminals/place.ts";
import { type AgentProcesses, idOf } from "./agent-processes.ts";
import type { HookRequest } from "./origin.ts";
import type { EngineParts } from "./parts.ts";

/** The request, with the pid that its nearest living ancestor has in Beckon's process table. */
export function withLocalPid(
  processes: AgentProcesses,
  agent: Agent,
  request: HookRequest,
): HookRequest {
  const { ancestors = [], host } = request;
  if (host !== null || ancestors.length === 0) return request;
  const nearest = ancestors.find((ancestor) => processes.lives(ancestor));
  if (nearest) return { ...request, pid: nearest.pid };

  processes.scan();
  const outer = ancestors.map((ancestor) => processes.findBySandboxPid(ancestor)).find(Boolean);
  // The pid in the agent's variable is the sandbox's too, and here it is some other process's.
  const { [agent.program.pidVariable ?? ""]: _innerPid, ...env } = request.env;
  return { ...request, env, pid: outer?.pid ?? null };
}

/**
 * The agent's process, for a hook that ended before Beckon came to read it. That is the one with no
 * conversation yet in the call's folder and terminal. Null in doubt.
 */
export function processOfEndedCaller(
  { processes, roster }: EngineParts,
  agent: Agent,
  { pid, host, env, payload }: HookRequest,
): ProcessId | null {
  const hasEnded = host === null && pid !== null && !processes.table.get(pid);
  if (!hasEnded) return null;
  processes.scan();
  const [found, rival] = processes.running(agent).filter((process) => {
    const hasConversation = roster.withProcess(null, process)?.conversations.some(({ id }) => id);
    const isElsewhere = process.cwd !== null && process.cwd !== (payload.cwd ?? process.cwd);
    if (hasConversation || isElsewhere) return false;
    const own = processes.table.env(process.pid, TERMINAL_VARIABLES);
    return Object.entries(own).every(([name, value]) => (env[name] ?? value) === value);
  });
  return found && !rival ? idOf(found) : null;
}
