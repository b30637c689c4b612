import type { Agent } from "../agents/agent.ts";
import { AGENTS, labelOf } from "../agents/catalog.ts";
import type { Rules } from "../sessions/attention.ts";
import { judgeRow } from "../sessions/judge-row.ts";
import { putBack } from "../sessions/put-back.ts";
import { Roster, type RosterListener } from "../sessions/roster.ts";
import { type Marks, type Row, subjectOf } from "../sessions/row.ts";
import type { SessionAction } from "../sessions/session.ts";
import type { Fact, Source } from "../sessions/signal.ts";
import type { Text } from "../sessions/text.ts";
import type { View } from "../sessions/view.ts";
import { AgentProcesses, idOf } from "./agent-processes.ts";
import { type Launch, takeHook, takeLaunch, takeReport } from "./calls.ts";
import { Intake } from "./intake.ts";
import { Liveness } from "./liveness.ts";
import type { HookRequest } from "./origin.ts";
import type { EngineParts } from "./parts.ts";
import { Profiles } from "./profiles.ts";
import { listPrograms } from "./programs.ts";
import { Restoration } from "./restoration.ts";
import { type AdapterHealth, Runners } from "./runner.ts";
import { ScreenReader, type ScreenSettings } from "./screens/screen-reader.ts";
import type { World } from "./world.ts";

export type EngineSettings = Rules & ScreenSettings;

/**
 * Joins the agents' adapters and the process table to the roster. A method that changes anything
 * settles before it returns: the views are up to date, and the listener has been told.
 */
export class Engine {
  readonly startedAt: number;
  private readonly parts: EngineParts;
  private readonly roster: Roster;
  private readonly runners: Runners;
  private readonly liveness: Liveness;
  private readonly restoration: Restoration;
  private readonly screens: ScreenReader;

  constructor(
    readonly world: World,
    private settings: EngineSettings,
    listener: RosterListener,
    agents: readonly Agent[] = AGENTS,
  ) {
    this.startedAt = world.now();
    const roster = new Roster(settings, labelOf, {
      changed: (row, view, before) => {
        this.screens.changed(row);
        listener.changed(row, view, before);
      },
      removed: (row) => {
        this.screens.removed(row);
        listener.removed(row);
      },
    });
    const processes = new AgentProcesses(world.table, world.root);
    const intake = new Intake(world, roster, processes, () => this.liveness.rowsChanged());
    this.roster = roster;
    const profiles = new Profiles(world, processes, agents);
    this.parts = { world, roster, processes, profiles, intake };
    this.runners = new Runners(agents, this.parts);
    this.liveness = new Liveness(this.parts, this.runners);
    this.restoration = new Restoration(this.parts, this.runners);
    this.screens = new ScreenReader(this.parts, this.runners, () => this.settings);
  }

  get rows(): Iterable<Readonly<Row>> {
    return this.roster.rows;
  }

  /** No row changes by itself before this time. Call `advance` then. */
  get dueAt(): number {
    return this.roster.dueAt;
  }

  /** False while a row counts by what was stored, which a source has yet to renew or replace. */
  get hasCaughtUp(): boolean {
    const isInDoubt = (row: Row): boolean =>
      !!this.view(row)?.session.needsAttention &&
      (this.restoration.isStale(row) ||
        this.screens.mayHideWork(row) ||
        judgeRow(row, this.world.now()).state !== row.shown.state);
    return ![...this.roster.rows].some(isInDoubt);
  }

  /** Every row's view, in the order of the list. */
  views(): View[] {
    return this.roster.views();
  }

  view(row: Row): View | null {
    return this.roster.view(row);
  }

  withId(id: string): Readonly<Row> | undefined {
    return this.roster.withId(id);
  }

  /** The rows that an id, a number or a name typed by the user may mean. */
  named(typed: string): Readonly<Row>[] {
    return this.roster.named(typed);
  }

  /** The agent's own words. There are none unless the user has opted in. */
  textOf(row: Row): Text {
    return this.roster.textOf(row);
  }

  profilesOf(agent: string): readonly string[] {
    return this.parts.profiles.of(agent);
  }

  health(): Record<string, AdapterHealth> {
    return this.runners.health();
  }

  /** `setBackMs` is negative if the clock was set back since the rows were stored. */
  start(stored: readonly Row[], setBackMs = 0): void {
    this.parts.profiles.update(stored);
    this.restoration.restore(stored, setBackMs);
    this.discover();
  }

  stop(): void {
    this.runners.each((adapter) => adapter.stop?.());
  }

  hook(named: Agent, request: HookRequest): void {
    takeHook(this.parts, this.runners, named, request);
    this.advance();
  }

  /** A report of a tool that has no adapter. */
  report(request: HookRequest): void {
    takeReport(this.parts, request);
    this.advance();
  }

  /** Gives a row to a process that is about to become an agent. False if it does not exist. */
  launch(launch: Launch): boolean {
    const launched = takeLaunch(this.parts, launch);
    this.advance();
    return launched;
  }

  /** Takes facts that were learnt just now about the conversation that a row shows. */
  tell(row: Row, source: Source, facts: readonly Fact[]): void {
    const stamp = { at: this.world.now(), source };
    this.parts.intake.emit(subjectOf(row, row.shown.conversation), stamp, facts);
    this.advance();
  }

  act(row: Row, action: SessionAction): void {
    if (action.kind === "forget") this.parts.intake.forget(row);
    else this.roster.act(row, action, this.world.now());
    this.advance();
  }

  /** Gives a row these marks again, and lists it if it has left. False if there is no room. */
  putBack(row: Row, marks: Marks): boolean {
    const hasLeft = !this.roster.withId(row.id);
    const listed = putBack(this.roster, row, marks);
    if (hasLeft && listed === row) this.restoration.catchUp(row);
    this.liveness.rowsChanged();
    this.advance();
    return listed !== undefined;
  }

  /** Pins exactly these rows, in this order. */
  order(pinned: readonly Row[]): void {
    this.roster.order(pinned);
    this.advance();
  }

  /** Whether the user has the row's pane in front. */
  look(row: Row, looking: boolean): void {
    this.roster.look(row, looking);
    this.advance();
  }

  /** The one way in for the rows of a host's engine. `known` is the row's copy so far. */
  mirror(host: string, known: Row | undefined, remoteRow: Row, text: Text): Readonly<Row> {
    const row = this.roster.mirror(host, known, remoteRow, text, this.world.now());
    this.advance();
    return row;
  }

  /** Takes away the row of a host, which no longer has it or is no longer watched. */
  remove(row: Row): void {
    this.roster.remove(row);
    this.advance();
  }

  link(host: string, up: boolean): void {
    this.roster.link(host, up);
    this.advance();
  }

  configure(settings: EngineSettings): void {
    this.settings = settings;
    this.roster.configure(settings);
    this.advance();
  }

  /** Brings the rows up to the present. */
  advance(): void {
    this.roster.settle(this.world.now());
  }

  /** The cheap checks, for twice a second: polled files, deaths, the adapters' own and screens. */
  tick(): void {
    this.world.files.poll(false);
    this.liveness.checkIfAnyPidIsGone();
    this.runners.tick();
    this.screens.tick();
    this.advance();
  }

  checkSuspended(): void {
    this.liveness.checkSuspended();
    this.advance();
  }

  /** Searches the process table for agents. */
  discover(): void {
    const { processes, intake } = this.parts;
    const running = processes.scan();
    this.liveness.check((process) => processes.livedAtScan(process));
    this.parts.profiles.update(this.roster.rows);
    this.runners.each((adapter) => adapter.reconcile?.());
    for (const [agent, all] of running) {
      const unlisted = all.filter((process) => !this.roster.withProcess(null, process));
      this.runners.named(agent.name)?.guard((adapter) => {
        for (const process of unlisted)
          if (!adapter.holdsNoSession?.(process)) intake.found(agent.name, idOf(process));
      });
    }
    listPrograms(this.parts, this.settings.programs);
    this.restoration.dropStaleStatus();
    this.advance();
  }

  /** Makes the next `discover` read also the processes that it has learnt to skip. */
  searchAllNext(): void {
    this.parts.processes.forgetSkips();
  }

  /** Reads every watched file again, since file events can be lost. */
  reread(): void {
    this.world.files.poll(true);
    this.advance();
  }

  /** The machine has slept until now. */
  woke(): void {
    this.liveness.woke();
    this.advance();
  }

  /** The clock was set back. This is called from within `world.now`, so it settles nothing. */
  shift(byMs: number): void {
    this.roster.shift(byMs);
    this.liveness.shift(byMs);
    this.restoration.shift(byMs);
  }
}
