import { isAbsolute, relative, resolve } from "node:path";
import type { Row } from "../sessions/row.ts";
import type { Fact, Stamp, Subject } from "../sessions/signal.ts";
import type { Watch } from "../watch/files.ts";
import { Tail } from "../watch/tail.ts";
import type { Adapter, AdapterContext } from "./agent.ts";

export interface Line {
  /** The line's own time. */
  at?: number | undefined;
  facts: Fact[];
}

/** An agent's transcript format. `Memory` is what its adapter keeps about one conversation. */
export interface Transcript<Memory> {
  /** Null for a line that is not understood. `actor` is set where the file is a subagent's. */
  read(value: unknown, memory: Memory, actor: string | undefined): Line | null;
  /** What it means that the file was replaced, given what the row shows. */
  replaced?(row: Readonly<Row>): Fact[];
}

const MOST_TAILS = 8;
/** So many lines in a row that mean nothing to Beckon show that the format has changed. */
const STRANGE_LINES = 20;

/** One conversation that an adapter follows. */
export class Tracked<Memory> {
  private readonly tails = new Map<string, { tail: Tail; watch: Watch }>();
  private unplaced: string | undefined;
  cwd: string | undefined;

  constructor(
    private readonly context: AdapterContext,
    public subject: Subject,
    readonly memory: Memory,
    private readonly transcript: Transcript<Memory> | undefined,
  ) {}

  get following(): boolean {
    return this.tails.size > 0;
  }

  /** The first folder named stays: an agent that changes directory is still the same project's. */
  startedIn(cwd: string | undefined): this {
    if (this.cwd === undefined) this.cwd = this.unplaced = cwd;
    return this;
  }

  emit(stamp: Stamp, facts: readonly Fact[]): void {
    this.context.emit(this.subject, stamp, facts);
    if (this.unplaced === undefined || !this.context.rowOf(this.subject)) return;
    this.context.emit(this.subject, stamp, [
      { kind: "placed", surroundings: { cwd: this.unplaced } },
    ]);
    this.unplaced = undefined;
  }

  /** Starts on a transcript, if it is a local one inside one of the agent's folders. */
  follow(path: string | undefined, actor?: string): void {
    if (!path || this.tails.has(path) || !this.transcript || this.subject.host !== null) return;
    if (
      !path.endsWith(".jsonl") ||
      !this.context.profiles().some((folder) => isInside(folder, path))
    )
      return;
    if (!this.context.rowOf(this.subject)) return;
    if (this.tails.size >= MOST_TAILS) this.drop([...this.tails.keys()][1]);
    const tail = this.tailOf(path, this.transcript, actor);
    this.tails.set(path, { tail, watch: this.context.watch(path, () => tail.read()) });
    if (!actor)
      this.emit({ at: this.context.now(), source: "transcript" }, [
        { kind: "details", details: { transcript: path } },
      ]);
    tail.read();
  }

  /** Reads what was written since the last file event. */
  catchUp(): void {
    for (const { tail } of this.tails.values()) tail.read();
  }

  close(): void {
    for (const path of this.tails.keys()) this.drop(path);
  }

  private drop(path = ""): void {
    this.tails.get(path)?.watch.close();
    this.tails.delete(path);
  }

  private tailOf(path: string, transcript: Transcript<Memory>, actor: string | undefined): Tail {
    let lastAt = 1;
    let strange = 0;
    return new Tail(path, {
      line: (value, old) => {
        const line = transcript.read(value, this.memory, actor);
        if (line && strange >= STRANGE_LINES) this.context.misread("transcript", null);
        strange = line ? 0 : strange + 1;
        if (strange === STRANGE_LINES)
          this.context.misread("transcript", `${strange} lines in a row are of no known kind`);
        if (!line) return;
        lastAt = line.at ?? (old ? lastAt : this.context.now());
        this.emit({ at: lastAt, source: "transcript" }, line.facts);
      },
      replaced: () => {
        const row = this.context.rowOf(this.subject);
        if (row && !actor)
          this.emit(
            { at: this.context.now(), source: "transcript" },
            transcript.replaced?.(row) ?? [],
          );
      },
    });
  }
}

/** The conversations that one adapter follows. */
export class Tracker<Memory> {
  private readonly all = new Map<string, Tracked<Memory>>();

  constructor(
    private readonly context: AdapterContext,
    private readonly fresh: () => Memory,
    private readonly transcript?: Transcript<Memory>,
  ) {}

  known(conversation: string | null, host: string | null = null): Tracked<Memory> | undefined {
    return this.all.get(`${host ?? ""} ${conversation}`);
  }

  /** Whether a local conversation has a living row. */
  holds(conversation: string): boolean {
    const known = this.known(conversation);
    return !!known && this.isOpen(known.subject);
  }

  values(): Iterable<Tracked<Memory>> {
    return this.all.values();
  }

  get(subject: Subject): Tracked<Memory> {
    if (subject.conversation === null)
      return new Tracked(this.context, subject, this.fresh(), undefined);
    const known = this.known(subject.conversation, subject.host);
    const before = known?.subject.process;
    const moved =
      before &&
      subject.process &&
      (before.pid !== subject.process.pid || before.start !== subject.process.start);
    if (known && !moved) {
      if (subject.process) known.subject = subject;
      return known;
    }
    known?.close();
    const tracked = new Tracked(this.context, subject, this.fresh(), this.transcript);
    this.all.set(`${subject.host ?? ""} ${subject.conversation}`, tracked);
    return tracked;
  }

  /** The upkeep that every adapter with a tracker needs. */
  upkeep(): Required<Pick<Adapter, "resume" | "reconcile" | "processDied" | "stop">> {
    return {
      resume: (subject, transcript) => this.get(subject).follow(transcript),
      reconcile: () => this.forget((tracked) => !this.isOpen(tracked.subject)),
      processDied: ({ pid }) => {
        for (const tracked of this.all.values())
          if (tracked.subject.process?.pid === pid) tracked.catchUp();
      },
      stop: () => this.forget(() => true),
    };
  }

  private isOpen(subject: Subject): boolean {
    const row = this.context.rowOf(subject);
    return (
      !!row &&
      !row.death &&
      row.conversations.some(({ id, evidence }) => id === subject.conversation && !evidence.closed)
    );
  }

  private forget(over: (tracked: Tracked<Memory>) => boolean): void {
    for (const [key, tracked] of this.all) {
      if (!over(tracked)) continue;
      tracked.close();
      this.all.delete(key);
    }
  }
}

function isInside(folder: string, path: string): boolean {
  const rest = relative(folder, resolve(path));
  return (
    isAbsolute(path) &&
    !path.includes("\0") &&
    rest !== "" &&
    !/^\.\.([\\/]|$)/.test(rest) &&
    !isAbsolute(rest)
  );
}
