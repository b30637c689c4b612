import { type Adapter, type Agent, BadPayload, type HookCall } from "../agents/agent.ts";
import { TooManySessions } from "../sessions/roster.ts";
import { shownOf } from "../sessions/row.ts";
import type { Fact, Source, Stamp, Subject } from "../sessions/signal.ts";
import { messageOf, stackOf } from "../system/errors.ts";
import { adapterContext, type Supervisor } from "./adapter-context.ts";
import type { EngineParts } from "./parts.ts";
import { QuietSources } from "./quiet-sources.ts";

/** What `doctor` is told of one adapter. */
export interface AdapterHealth {
  lastHookAt: number | null;
  /** Sources that are not understood, and the adapter's own last failure. */
  faults: Partial<Record<Source | "adapter", string>>;
  /** Sources that say nothing of a living session's turns, while another tells of them. */
  quiet: Source[];
}

/** Every file is read again within this time, so a failure that lasts would have recurred. */
const FIXED_AFTER_MS = 30_000;

/** Runs one agent's adapter, so that no failure of it reaches the others. */
class Runner implements Supervisor {
  private readonly health: Omit<AdapterHealth, "quiet"> = { lastHookAt: null, faults: {} };
  readonly adapter: Adapter;
  private readonly quiet: QuietSources;
  private failedAt = 0;

  constructor(
    readonly agent: Agent,
    private readonly parts: EngineParts,
  ) {
    this.quiet = new QuietSources(agent.tellOfEachTurn ?? []);
    this.adapter = agent.adapt(adapterContext(this, parts));
  }

  /** A refusal is thrown on, so that the route can tell the sender. */
  hook(call: HookCall): Subject | undefined {
    try {
      const subject = this.adapter.hook(call);
      if (subject) this.health.lastHookAt = call.at;
      const row = subject && this.parts.roster.find(subject);
      if (row) this.quiet.spoke(row, "hook");
      return subject;
    } catch (error) {
      if (error instanceof BadPayload || error instanceof TooManySessions) throw error;
      this.failed(error);
      return undefined;
    }
  }

  emit(subject: Subject, stamp: Stamp, facts: readonly Fact[]): void {
    const { intake, roster, world } = this.parts;
    intake.emit(subject, stamp, facts);
    const row = facts.length > 0 && roster.find(subject);
    if (!row) return;
    this.quiet.hear(row, stamp, facts, world.now());
    // A status outranks events, so the last word of a quiet one would stand for ever.
    const endsTurn = facts.some(({ kind }) => kind === "ended");
    if (endsTurn && this.quiet.of(row).includes("status"))
      intake.emit(subject, { at: world.now(), source: "status" }, [
        { kind: "status", status: null },
      ]);
  }

  report(): AdapterHealth {
    const { roster, world } = this.parts;
    const { name } = this.agent;
    const quiet = [...roster.rows].flatMap((row) => {
      if (row.agent !== name || row.death) return [];
      const profile = shownOf(row)?.details.profile;
      const mayLackHooks = profile !== undefined && !world.profiles(name).includes(profile);
      return this.quiet.of(row).filter((source) => !(source === "hook" && mayLackHooks));
    });
    return { ...this.health, quiet: [...new Set(quiet)] };
  }

  guard(work: (adapter: Adapter) => void): void {
    try {
      work(this.adapter);
      if (this.health.faults.adapter) this.forgetOldFailure();
    } catch (error) {
      this.failed(error);
    }
  }

  failed(error: unknown): void {
    const expected = error instanceof TooManySessions;
    if (!expected) {
      this.health.faults.adapter = messageOf(error);
      this.failedAt = this.parts.world.now();
    }
    this.log(expected ? error.message : stackOf(error));
  }

  /** Notes that a source is no longer understood, or with null that it is again. */
  reportFault(source: Source, what: string | null): void {
    const { faults } = this.health;
    if (what === null) delete faults[source];
    else if (faults[source] !== what) {
      faults[source] = what;
      this.log(what);
    }
  }

  private forgetOldFailure(): void {
    const isOld = this.parts.world.now() - this.failedAt > FIXED_AFTER_MS;
    if (isOld) delete this.health.faults.adapter;
  }

  private log(message: string): void {
    this.parts.world.log(`${this.agent.name}: ${message}`);
  }
}

/** A runner for each agent. */
export class Runners {
  private readonly byName: Map<string, Runner>;
  private readonly ticking: Runner[];

  constructor(agents: readonly Agent[], parts: EngineParts) {
    this.byName = new Map(agents.map((agent) => [agent.name, new Runner(agent, parts)]));
    this.ticking = [...this.byName.values()].filter(({ adapter }) => adapter.tick);
  }

  named(agent: string): Runner | undefined {
    return this.byName.get(agent);
  }

  each(work: (adapter: Adapter) => void): void {
    for (const runner of this.byName.values()) runner.guard(work);
  }

  tick(): void {
    for (const runner of this.ticking) runner.guard((adapter) => adapter.tick?.());
  }

  health(): Record<string, AdapterHealth> {
    return Object.fromEntries([...this.byName].map(([name, runner]) => [name, runner.report()]));
  }
}
