import { type Adapter, type AdapterContext, type Agent, BadPayload } from "../agents/agent.ts";
import { TooManySessions } from "../sessions/roster.ts";
import type { Source } from "../sessions/signal.ts";
import { messageOf } from "../system/errors.ts";
import { idOf } from "./agent-processes.ts";
import type { Engine } from "./engine.ts";
import { placeOf } from "./place.ts";

/** What `doctor` is told of one adapter. */
export interface AdapterHealth {
  lastHookAt: number | null;
  /** Sources that are not understood, and the adapter's own last failure. */
  faults: Partial<Record<Source | "adapter", string>>;
}

/** Runs one agent's adapter, so that no failure of it reaches the others. */
export class Runner {
  readonly health: AdapterHealth = { lastHookAt: null, faults: {} };
  readonly adapter: Adapter;

  constructor(
    readonly agent: Agent,
    private readonly engine: Engine,
  ) {
    this.adapter = agent.adapt(this.context());
  }

  /** With `strict`, a refusal reaches the caller, who can tell the sender. */
  guard<T>(work: (adapter: Adapter) => T, strict = false): T | undefined {
    try {
      return work(this.adapter);
    } catch (error) {
      if (strict && (error instanceof BadPayload || error instanceof TooManySessions)) throw error;
      this.failed(error);
      return undefined;
    }
  }

  private failed(error: unknown): void {
    if (!(error instanceof TooManySessions)) this.health.faults.adapter = messageOf(error);
    this.engine.world.log(`${this.agent.name}: ${messageOf(error)}`);
  }

  private context(): AdapterContext {
    const { agent, engine, health } = this;
    const { world, processes, roster } = engine;
    const guarded =
      <A extends unknown[]>(work: (...args: A) => void) =>
      (...args: A): void =>
        this.guard(() => work(...args));
    return {
      agent: agent.name,
      startedAt: engine.startedAt,
      now: world.now,
      emit: (subject, stamp, facts) => engine.emit(subject, stamp, facts),
      rowOf: (subject) => roster.find(subject),
      profiles: () => world.profiles(agent.name),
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
      isAgent(pid) {
        const [info] = processes.line(pid);
        return !!info && processes.recognized(info)?.agent === agent;
      },
      childrenOf({ pid }) {
        const all = world.table.all();
        const workers = all.filter(
          (info) => info.parent === pid && processes.recognized(info)?.agent === agent,
        );
        return all
          .filter(({ parent }) => parent === pid || workers.some((worker) => worker.pid === parent))
          .map(({ name }) => name);
      },
      running(afresh) {
        if (afresh) processes.scan();
        return processes.running(agent);
      },
      async holderOfPort(port, among) {
        // Under an old Node the agent proper is the child of the launcher that stands for it.
        const inner = world.table
          .all()
          .filter(({ parent }) => among.some(({ pid }) => pid === parent));
        const holder = await world.table.holderOfPort(
          port,
          [...among, ...inner].map(({ pid }) => pid),
        );
        return among.find(
          ({ pid }) =>
            pid === holder || pid === inner.find((child) => child.pid === holder)?.parent,
        );
      },
      async title(process) {
        const row = roster.directory.withProcess(null, process);
        const { tty = null, env = {} } =
          (row ? undefined : processes.surroundingsOf(process).terminal) ?? {};
        return world.title((row && placeOf(row)) || { pid: process.pid, tty, env, cwd: null });
      },
      misread(source, what) {
        if (what === null) delete health.faults[source];
        else if (health.faults[source] !== what) {
          health.faults[source] = what;
          world.log(`${agent.name}: ${what}`);
        }
      },
      spawn: (work) => void work.catch((error) => this.failed(error)),
    };
  }
}
