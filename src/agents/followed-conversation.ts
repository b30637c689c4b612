import { isAbsolute, relative, resolve } from "node:path";
import type { Evidence } from "../sessions/evidence.ts";
import type { Row } from "../sessions/row.ts";
import type { Fact, Stamp, Subject } from "../sessions/signal.ts";
import type { Watch } from "../watch/files.ts";
import { Tail } from "../watch/tail.ts";
import type { AdapterContext } from "./agent.ts";

export interface Line {
  /** The line's own time. */
  at?: number | undefined;
  facts: Fact[];
}

/** An agent's transcript format. `Memory` is what its adapter keeps about one conversation. */
export interface Transcript<Memory> {
  /** Null for a line that is not understood. `actor` is set where the file is a subagent's. */
  read(
    value: unknown,
    memory: Memory,
    actor: string | undefined,
    cwd: string | undefined,
  ): Line | null;
  /** What it means that the file was replaced, given what the row shows. */
  replaced?(row: Readonly<Row>): Fact[];
}

/** The time of something that happened before all that Beckon knows. Zero means never. */
export const LONG_AGO = 1;

const MAX_TAILS = 8;
/** So many lines in a row that mean nothing to Beckon show that the format has changed. */
const MAX_UNKNOWN_LINES = 20;
const NOT_UNDERSTOOD = `${MAX_UNKNOWN_LINES} lines in a row are of no known kind`;

/** One conversation that an adapter follows, with the transcripts that it writes. */
export class FollowedConversation<Memory> {
  private readonly tails = new Map<string, { tail: Tail; watch: Watch | null }>();
  private isCwdTold = false;
  private polled = false;
  cwd: string | undefined;

  constructor(
    private readonly context: AdapterContext,
    public subject: Subject,
    readonly memory: Memory,
    private readonly transcript: Transcript<Memory> | undefined,
  ) {}

  get hasTranscript(): boolean {
    return this.tails.size > 0;
  }

  get isPolled(): boolean {
    return this.polled;
  }

  /** The main agent's transcript. */
  get transcriptPath(): string | undefined {
    return this.tails.keys().next().value;
  }

  /** What its row knows of it so far. */
  get evidence(): Readonly<Evidence> | undefined {
    const conversations = this.context.rowOf(this.subject)?.conversations;
    return conversations?.find(({ id }) => id === this.subject.conversation)?.evidence;
  }

  /** The first folder named stays: an agent that changes directory is still the same project's. */
  startedIn(cwd: string | undefined): this {
    this.cwd ??= cwd;
    return this;
  }

  emit(stamp: Stamp, facts: readonly Fact[]): void {
    const { context, subject } = this;
    context.emit(subject, stamp, facts);
    const row = this.cwd === undefined ? undefined : context.rowOf(subject);
    // A row that was made anew, as after `forget`, has to be told again.
    if (!row || (this.isCwdTold && row.surroundings.cwd !== undefined)) return;
    context.emit(subject, stamp, [{ kind: "placed", surroundings: { cwd: this.cwd } }]);
    this.isCwdTold = true;
  }

  /** Starts on a transcript, if it is on this machine and inside one of the agent's folders. */
  followTranscript(path: string | undefined, actor?: string): void {
    if (!path || !this.transcript || this.tails.has(path) || !this.mayRead(path)) return;
    if (this.tails.size >= MAX_TAILS) {
      const [_main, oldestSubagent] = this.tails.keys();
      if (oldestSubagent) this.drop(oldestSubagent);
    }
    this.start(this.tailOf(path, this.transcript, actor), actor);
  }

  /** The session has moved to another folder, and has taken its transcript along. */
  movedTo(cwd: string | undefined, path: string | undefined): void {
    if (cwd !== undefined && cwd !== this.cwd) {
      this.cwd = cwd;
      this.isCwdTold = false;
      this.emitNow([]);
    }
    const { transcriptPath: before } = this;
    const tail = before && this.tails.get(before)?.tail;
    if (!tail || !path || path === before || !this.mayRead(path)) return;
    this.close();
    // The same tail goes on where it was, so that no line counts twice.
    tail.path = path;
    this.start(tail);
  }

  /** Reads a subagent's transcript to its end, and lets go of it. */
  stopFollowing(path: string): void {
    this.tails.get(path)?.tail.read();
    this.drop(path);
  }

  /** Reads what was written since the last file event. */
  catchUp(): void {
    for (const { tail } of this.tails.values()) tail.read();
  }

  /** While it is polled, no write wakes Beckon, and the adapter has to call `catchUp`. */
  setPolled(polled: boolean): void {
    if (polled === this.polled) return;
    this.polled = polled;
    for (const followed of this.tails.values()) {
      followed.watch?.close();
      followed.watch = this.watchOf(followed.tail);
    }
  }

  close(): void {
    for (const path of this.tails.keys()) this.drop(path);
  }

  private start(tail: Tail, actor?: string): void {
    const { path } = tail;
    this.tails.set(path, { tail, watch: this.watchOf(tail) });
    const details = { transcript: path, profile: this.profileOf(path) };
    if (!actor) this.emitNow([{ kind: "details", details }]);
    tail.read();
  }

  private watchOf(tail: Tail): Watch | null {
    return this.polled ? null : this.context.watch(tail.path, () => tail.read());
  }

  private mayRead(path: string): boolean {
    const { context, subject } = this;
    if (subject.host !== null || !path.endsWith(".jsonl")) return false;
    return !!this.profileOf(path) && !!context.rowOf(subject);
  }

  /** One profile can lie inside another. */
  private profileOf(path: string): string | undefined {
    const around = this.context.profiles().filter((folder) => isInside(folder, path));
    return around.toSorted((a, b) => b.length - a.length)[0];
  }

  private drop(path: string): void {
    this.tails.get(path)?.watch?.close();
    this.tails.delete(path);
  }

  private emitNow(facts: readonly Fact[]): void {
    this.emit({ at: this.context.now(), source: "transcript" }, facts);
  }

  private tailOf(path: string, transcript: Transcript<Memory>, actor: string | undefined): Tail {
    const { context } = this;
    let lastAt = LONG_AGO;
    let unknownLines = 0;
    let isFirstLine = true;
    return new Tail(path, {
      line: (value, old) => {
        const line = transcript.read(value, this.memory, actor, this.cwd);
        if (!line) {
          if (++unknownLines >= MAX_UNKNOWN_LINES)
            context.reportFault("transcript", NOT_UNDERSTOOD);
          return;
        }
        // A transcript that makes sense again shows that the fault is fixed, as does a new one.
        if (isFirstLine || unknownLines >= MAX_UNKNOWN_LINES)
          context.reportFault("transcript", null);
        isFirstLine = false;
        unknownLines = 0;
        lastAt = line.at ?? (old ? lastAt : context.now());
        this.emit({ at: lastAt, source: "transcript" }, line.facts);
      },
      replaced: () => {
        const row = context.rowOf(this.subject);
        if (row && !actor) this.emitNow(transcript.replaced?.(row) ?? []);
      },
    });
  }
}

function isInside(folder: string, path: string): boolean {
  if (!isAbsolute(path) || path.includes("\0")) return false;
  const rest = relative(folder, resolve(path));
  const leavesFolder = /^\.\.([\\/]|$)/.test(rest) || isAbsolute(rest);
  return rest !== "" && !leavesFolder;
}
