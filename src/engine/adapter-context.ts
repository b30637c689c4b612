import type { AdapterContext, Agent, RunningAgent } from "../agents/agent.ts";
import type { ProcessId } from "../sessions/signal.ts";
import type { ProcessTable } from "../system/processes.ts";
import type { Place } from "../terminals/place.ts";
import { idOf } from "./agent-processes.ts";
import type { EngineParts } from "./parts.ts";
import { placeOf } from "./place.ts";

/** Takes an adapter's failures, so that none reaches the other adapters. */
export interface Supervisor extends Pick<AdapterContext, "emit" | "reportFault"> {
  readonly agent: Agent;
  guard(work: () => void): void;
  failed(error: unknown): void;
}

/** What one adapter may use of the engine. Its callbacks run under the runner's guard. */
export function adapterContext(runner: Supervisor, parts: EngineParts): AdapterContext {
  const { agent } = runner;
  const { world, processes, roster, intake } = parts;
  const guarded =
    <A extends unknown[]>(work: (...args: A) => void) =>
    (...args: A): void =>
      runner.guard(() => work(...args));
  return {
    agent: agent.name,
    startedAt: world.now(),
    now: world.now,
    emit: (subject, stamp, facts) => runner.emit(subject, stamp, facts),
    showIn: (subject, viewer) => intake.showIn(subject, viewer),
    releaseRow: (process, successor) => intake.release(process, successor),
    rowOf: (subject) => roster.find(subject),
    profiles: () => parts.profiles.of(agent.name),
    watch: (path, onChange) => world.files.watch(path, guarded(onChange)),
    connect: (path, { opened, message, closed }) =>
      world.connect(path, {
        opened: guarded(opened),
        message: guarded(message),
        closed: guarded(closed),
      }),
    terminalProcess(pid) {
      const found = processes.outermost(processes.line(pid));
      return found ? idOf(found) : null;
    },
    identify(pid) {
      const info = pid > 0 ? world.table.get(pid) : undefined;
      return info ? idOf(info) : null;
    },
    findBySandboxPid: (process) => processes.findBySandboxPid(process) ?? null,
    isAgent(pid) {
      const [info] = processes.line(pid);
      return !!info && processes.recognized(info)?.agent === agent;
    },
    running(rescan) {
      if (rescan) processes.scan();
      return processes.running(agent);
    },
    auxiliaries: (role) => processes.auxiliaries(agent, role),
    holderOfPort: (port, among) => holderOfPort(world.table, port, among),
    async isInLineMode({ pid }) {
      const tty = world.table.get(pid)?.tty;
      return tty ? world.isInLineMode(tty) : false;
    },
    title: async (process) => world.title(placeOfProcess(parts, process)),
    reportFault: (source, what) => runner.reportFault(source, what),
    inBackground: (work) => void work.catch((error) => runner.failed(error)),
  };
}

async function holderOfPort(
  table: ProcessTable,
  port: number,
  among: readonly RunningAgent[],
): Promise<RunningAgent | undefined> {
  // Under an old Node, the row's process is a launcher, and its child holds the socket.
  const children = table.all().filter(({ parent }) => among.some(({ pid }) => pid === parent));
  const candidates = [...among, ...children].map(({ pid }) => pid);
  const holder = await table.holderOfPort(port, candidates);
  const launcher = children.find(({ pid }) => pid === holder)?.parent;
  return among.find(({ pid }) => pid === holder || pid === launcher);
}

function placeOfProcess({ roster, processes }: EngineParts, process: ProcessId): Place {
  const row = roster.withProcess(null, process);
  const terminal = row ? undefined : processes.surroundingsOf(process).terminal;
  const { tty = null, env = {} } = terminal ?? {};
  return (row && placeOf(row)) ?? { pid: process.pid, tty, env, cwd: null };
}
