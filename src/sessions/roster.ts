import { applySignal, callsForUser, showsLife } from "./apply.ts";
import type { Rules } from "./attention.ts";
import { Directory, MAX_SESSIONS } from "./directory.ts";
import { applyAction } from "./marks.ts";
import { copyRemoteRow } from "./mirrored.ts";
import { leastNeeded } from "./order.ts";
import { type Marks, type Row, type Shown, subjectOf } from "./row.ts";
import { sessionsNamed } from "./search.ts";
import type { MarkingAction } from "./session.ts";
import { shiftRow } from "./shift.ts";
import type { Fact, ProcessId, Signal, Subject } from "./signal.ts";
import { allowedText, type Text, withText } from "./text.ts";
import type { View } from "./view.ts";
import { ViewCache } from "./view-cache.ts";

export class TooManySessions extends Error {
  override message = `Beckon holds at most ${MAX_SESSIONS} sessions`;
}

export interface RosterListener {
  /** `before` is what the row showed, or null for a new one. */
  changed(row: Row, view: View, before: Shown | null): void;
  removed(row: Row): void;
}

/** All sessions. Signals go in, `settle` updates the rows they touched, and views come out. */
export class Roster {
  private readonly directory = new Directory();
  private readonly viewCache: ViewCache;

  constructor(
    private rules: Rules,
    labelOf: (agent: string) => string,
    private readonly listener: RosterListener,
  ) {
    this.viewCache = new ViewCache({
      labelOf,
      parentOf: (row) => this.withProcess(row.host, row.surroundings.parent),
      changed: (row, view, before) => listener.changed(row, view, before),
      expired: (row) => this.remove(row),
    });
  }

  /** No row changes by itself before this time. */
  get dueAt(): number {
    return this.viewCache.dueAt;
  }

  get rows(): Iterable<Row> {
    return this.viewCache.entries.keys();
  }

  restore(row: Row): void {
    this.directory.file(row);
    this.viewCache.add(row);
  }

  withId(id: string): Row | undefined {
    return this.directory.rows.get(id);
  }

  withProcess(host: string | null, process: ProcessId | null | undefined): Row | undefined {
    return this.directory.withProcess(host, process);
  }

  withConversation(subject: Subject): Row | undefined {
    return this.directory.withConversation(subject);
  }

  /** The rows that an id, number or name typed by the user may mean. Several: it is ambiguous. */
  named(typed: string): Row[] {
    const isNumber = /^\d{1,3}$/.test(typed);
    const numbered = isNumber ? this.directory.withNumber(Number(typed)) : undefined;
    const exact = this.withId(typed) ?? numbered;
    if (exact) return [exact];
    const sessions = this.views().map(({ session }) => session);
    return sessionsNamed(sessions, typed).flatMap(({ id }) => this.withId(id) ?? []);
  }

  /** Notes that the surroundings of this process have been read, so that they are read once. */
  markPlaced(row: Row, pid: number): void {
    row.placedFor = pid;
  }

  /** Removes a wrapper script's row, and gives its name, pin and mute to the agent it started. */
  replaceWrapper(wrapper: Row, row: Row): void {
    this.setMarks(row, { ...wrapper.marks, ...row.marks });
    this.remove(wrapper);
  }

  /** The session has moved to another process. Its row keeps its id, number and marks. */
  rebind(row: Row, process: ProcessId): void {
    const taken = this.withProcess(row.host, process);
    if (taken && taken !== row) this.remove(taken);
    Object.assign(row, { process, detached: false });
    for (const field of ["placedFor", "death", "leftAt", "suspendedAt"] as const) delete row[field];
    this.directory.file(row);
    this.viewCache.touch(row);
  }

  find(subject: Subject): Row | undefined {
    const row = this.directory.withProcess(subject.host, subject.process);
    const byConversation = row ? undefined : this.directory.withConversation(subject);
    const isAnotherProcess = subject.process && byConversation?.process;
    return row ?? (isAnotherProcess ? undefined : byConversation);
  }

  apply(signal: Signal, now: number): Row | undefined {
    const row = this.rowFor(signal, now);
    const entry = row && this.viewCache.entries.get(row);
    if (!row || !entry) return undefined;
    const { conversations, process } = row;
    applySignal(row, signal, now);
    if (row.conversations !== conversations || row.process !== process) this.directory.file(row);
    if (row.conversations !== conversations) entry.text = {};
    if (signal.fact.kind === "placed" && signal.fact.surroundings.terminal) this.clearCrashIn(row);
    if (signal.fact.kind === "elsewhere") entry.elsewhere = signal.fact.known;
    entry.text = allowedText(withText(entry.text, signal), this.rules);
    this.viewCache.touch(row);
    return row;
  }

  /** Takes a row of a host's engine, with its times in ours. `known` is its copy so far. */
  mirror(host: string, known: Row | undefined, remoteRow: Row, text: Text, now: number): Row {
    const isBlocked = remoteRow.shown.state === "blocked";
    const facts: Fact[] = isBlocked ? [{ kind: "asked", id: "", reason: null }] : [];
    const row = known ?? this.add({ ...subjectOf(remoteRow), host }, facts, now, now);
    copyRemoteRow(row, remoteRow);
    this.directory.file(row);
    const entry = this.viewCache.entries.get(row);
    if (entry) entry.text = allowedText(text, this.rules);
    this.viewCache.touch(row);
    return row;
  }

  textOf(row: Row): Text {
    return this.viewCache.entries.get(row)?.text ?? {};
  }

  /** Whether the subject has a row, or could get one. */
  hasRoomFor(subject: Subject): boolean {
    return !this.isFull || this.find(subject) !== undefined;
  }

  /** Lists a row that was kept outside while the list was full. */
  admit(held: Row, now: number): void {
    const row = this.add(subjectOf(held), [], held.foundAt, now);
    Object.assign(row, { ...held, id: row.id, number: row.number });
    this.directory.file(row);
  }

  /** In a full list, removes a row that matters less than the newcomer that these facts tell of. */
  makeRoomFor(subject: Subject, facts: readonly Fact[]): void {
    if (this.hasRoomFor(subject)) return;
    const views = [...this.viewCache.entries.values()].flatMap(({ view }) => view ?? []);
    const spared = leastNeeded(views, facts.some(callsForUser));
    const row = spared && this.withId(spared.session.id);
    if (row) this.remove(row);
  }

  act(row: Row, action: MarkingAction, now: number): void {
    applyAction(row, action, this.rules, now);
    this.viewCache.touch(row);
  }

  setMarks(row: Row, marks: Marks): void {
    row.marks = marks;
    this.viewCache.touch(row);
  }

  /** Lists a row that has left, unless the list is full or its number is taken. */
  relist(row: Row): Row | undefined {
    if (this.isFull || this.directory.withNumber(row.number)) return undefined;
    this.restore(row);
    return row;
  }

  /** Pins exactly these rows, in this order. */
  order(pinned: readonly Row[]): void {
    for (const row of this.rows) {
      if (pinned.includes(row)) row.marks.pin = pinned.indexOf(row);
      else delete row.marks.pin;
      this.viewCache.touch(row);
    }
  }

  look(row: Row, looking: boolean): void {
    const entry = this.viewCache.entries.get(row);
    if (!entry || looking === entry.looking) return;
    entry.looking = looking;
    this.viewCache.touch(row);
  }

  link(host: string, up: boolean): void {
    this.viewCache.link(host, up);
  }

  configure(rules: Rules): void {
    this.rules = rules;
    for (const [row, entry] of this.viewCache.entries) {
      entry.text = allowedText(entry.text, rules);
      this.viewCache.touch(row);
    }
  }

  shift(byMs: number): void {
    for (const row of this.rows) {
      shiftRow(row, byMs);
      this.viewCache.touch(row);
    }
  }

  settle(now: number): void {
    this.viewCache.settle(this.rules, now);
  }

  view(row: Row): View | null {
    return this.viewCache.entries.get(row)?.view ?? null;
  }

  views(): View[] {
    return this.viewCache.listed();
  }

  remove(row: Row): void {
    this.directory.remove(row);
    this.viewCache.remove(row);
    this.listener.removed(row);
  }

  private get isFull(): boolean {
    return this.viewCache.entries.size >= MAX_SESSIONS;
  }

  private rowFor(signal: Signal, now: number): Row | undefined {
    const { subject, at } = signal;
    const byProcess = this.directory.withProcess(subject.host, subject.process);
    const byConversation = this.directory.withConversation(subject);
    if (subject.process && byConversation && !byConversation.process)
      return this.bind(byConversation, byProcess, subject);
    const known = subject.process ? byProcess : byConversation;
    // A wrapper script that ends in `exec` keeps its pid and becomes the agent.
    const wasWrapper = known && known.agent !== subject.agent && known.conversations.length === 0;
    if (wasWrapper) {
      known.agent = subject.agent;
      delete known.surroundings.alias;
    }
    const isNameless = !subject.process && subject.conversation === null;
    if (known || isNameless || !showsLife(signal)) return known;
    return this.add(subject, [signal.fact], at, now);
  }

  private add(subject: Subject, facts: readonly Fact[], at: number, now: number): Row {
    this.makeRoomFor(subject, facts);
    if (this.isFull) throw new TooManySessions();
    const row = this.directory.create(subject, at, now);
    this.restore(row);
    return row;
  }

  /**
   * Gives a process to a row that was known by its conversation alone. If the process has a row
   * too, the two merge, and the process's row stays only if it has had a conversation.
   */
  private bind(loose: Row, byProcess: Row | undefined, { process }: Subject): Row {
    const [kept, dropped] = byProcess?.conversations.some(({ id }) => id !== null)
      ? [byProcess, loose]
      : [loose, byProcess];
    if (dropped) {
      const fresh = dropped.conversations.filter(
        ({ id }) => id !== null && !kept.conversations.some((other) => other.id === id),
      );
      kept.conversations = [...kept.conversations, ...fresh];
      kept.surroundings = { ...loose.surroundings, ...byProcess?.surroundings };
      kept.marks = { ...dropped.marks, ...kept.marks };
      this.remove(dropped);
    }
    Object.assign(kept, { process, detached: false });
    this.directory.file(kept);
    return kept;
  }

  /** Whoever starts a new agent in a terminal has seen that the last one died. */
  private clearCrashIn(row: Row): void {
    const { tty, leader } = row.surroundings.terminal ?? {};
    if (!leader || row.surroundings.headless || row.surroundings.parent) return;
    for (const other of this.viewCache.crashed) {
      const terminal = other.surroundings.terminal;
      if (other !== row && terminal?.tty === tty && terminal?.leader?.pid === leader.pid)
        this.remove(other);
    }
  }
}
