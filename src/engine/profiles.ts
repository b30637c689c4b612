import { realpathSync, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { Agent, HookCall } from "../agents/agent.ts";
import { asText } from "../agents/fields.ts";
import type { Row } from "../sessions/row.ts";
import type { ProcessId } from "../sessions/signal.ts";
import type { AgentProcesses } from "./agent-processes.ts";
import type { World } from "./world.ts";

const MAX_LEARNT = 32;
/** Merely looking at such a path makes Windows sign in to the host that it names. */
const NETWORK_PATH = /^[\\/]{2}/;

/**
 * Each agent's folders: those that are set up, and those that its sessions turn out to use, as
 * under an alias for a second account. One of those is kept while a process or a row names it.
 */
export class Profiles {
  private learnt = new Map<string, string[]>();
  /** The folder that each process's variables name, by pid and start time. */
  private byProcess = new Map<string, string | undefined>();

  constructor(
    private readonly world: World,
    private readonly processes: AgentProcesses,
    private readonly agents: readonly Agent[],
  ) {}

  /** The default one comes first. */
  of(agent: string): readonly string[] {
    const [setUp, learnt] = [this.world.profiles(agent), this.learnt.get(agent)];
    return learnt ? [...new Set([...setUp, ...learnt])] : setUp;
  }

  /** Learns them again, from these rows and the processes of the last search. */
  update(rows: Iterable<Readonly<Row>>): void {
    const { processes, byProcess: before } = this;
    this.byProcess = new Map();
    this.learnt = new Map();
    for (const { agent, host, conversations } of rows)
      if (host === null)
        for (const { details } of conversations) this.learn(agent, details.profile);
    for (const agent of this.agents) {
      const all = [...processes.running(agent), ...processes.auxiliaries(agent, "server")];
      for (const process of all) this.learnFromProcess(agent, process, before);
    }
  }

  /** A hook can come before any search, and on Windows only its transcript tells. */
  learnFromHook(agent: Agent, { host, process, server, payload }: HookCall): void {
    if (host !== null) return;
    const caller = process ?? server;
    if (caller) this.learnFromProcess(agent, caller, this.byProcess);
    const transcript = asText(payload.transcript_path);
    const below = agent.setup.transcripts?.exec(transcript.replaceAll("\\", "/"));
    if (below && isAbsolute(transcript))
      this.learn(agent.name, resolve(transcript.slice(0, below.index + 1)));
  }

  private learnFromProcess(
    agent: Agent,
    { pid, start }: ProcessId,
    known: typeof this.byProcess,
  ): void {
    const key = `${pid} ${start}`;
    const folder = known.has(key) ? known.get(key) : this.folderOf(agent, pid);
    this.byProcess.set(key, folder);
    this.learn(agent.name, folder);
  }

  private folderOf({ setup: { folder, override } }: Agent, pid: number): string | undefined {
    const { table } = this.world;
    const env = table.env(pid, override ? ["HOME", override.variable] : ["HOME"]);
    const moved = override && env[override.variable]?.replace(/^~(?=$|\/)/, () => env.HOME ?? "~");
    if (moved) return resolve(table.cwd(pid) ?? "/", moved, override.below ?? "");
    return env.HOME ? resolve(env.HOME, folder) : undefined;
  }

  private learn(agent: string, folder: string | undefined): void {
    const known = this.of(agent);
    const learnt = this.learnt.get(agent) ?? [];
    if (!folder || known.includes(folder) || learnt.length >= MAX_LEARNT) return;
    const real = NETWORK_PATH.test(folder) ? undefined : ownFolderAt(folder);
    // Under a second name, each of its files would be read twice.
    const isNew = real && !known.some((other) => ownFolderAt(other) === real);
    if (isNew) this.learnt.set(agent, [...learnt, folder]);
  }
}

/** The real path of a folder that is the user's own. */
function ownFolderAt(path: string): string | undefined {
  try {
    const stats = statSync(path);
    const isOwn = stats.uid === (process.getuid?.() ?? stats.uid);
    return stats.isDirectory() && isOwn ? realpathSync(path) : undefined;
  } catch {
    return undefined;
  }
}
