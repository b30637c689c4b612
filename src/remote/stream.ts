import { quoteSh } from "../system/quote.ts";
import { type Connection, connect, FLOODED, type Pipes } from "./connection.ts";
import { clientFileOf, type SshRemote } from "./hosts.ts";
import type { Mirror } from "./mirror.ts";
import {
  type ClientSettings,
  type FromHost,
  HEARTBEAT_MS,
  type Login,
  lineOf,
  linesOf,
  PROTOCOL,
  parseFromHost,
  type Selection,
  type ToHost,
} from "./protocol.ts";
import { launchOf, routeOf } from "./route.ts";

type Message<Type> = Extract<FromHost, { type: Type }>;
type Answer = Message<"selected" | "looking">;

export interface StreamParts {
  mirror: Mirror;
  now(): number;
  settings(): ClientSettings;
  /** The rows here are those of the remote engine now. */
  onUp(): void;
}

const SELECT_LIMIT_MS = 10_000;
const LOOK_LIMIT_MS = 1500;
const LIST_LIMIT_MS = 120_000;
/** More than an honest remote engine sends, since that one paces itself. */
const FLOOD = { withinMs: 10_000, lines: 10_000, bytes: 48 << 20 };

/** One connection to a host's engine. */
export class Stream implements Connection {
  readonly ended: Promise<string>;
  hello: Message<"hello"> | undefined;
  private readonly connection: Connection;
  private pipes: Pipes | undefined;
  private closed = false;
  /** When the list was asked for, until it begins. */
  private askedAt: number | null = null;
  private listing = false;
  private sentSettings: ClientSettings | undefined;
  private questions = 0;
  private readonly waiting = new Map<number, (answer: Answer | null) => void>();

  constructor(
    remote: SshRemote,
    home: string,
    private readonly parts: StreamParts,
  ) {
    const launch = launchOf(routeOf(remote));
    this.connection = connect(launch, remote, home, (pipes) => this.converse(pipes, remote));
    this.ended = this.connection.ended.finally(() => {
      this.closed = true;
      for (const answer of this.waiting.values()) answer(null);
    });
  }

  close(cause: string): void {
    this.closed = true;
    this.connection.close(cause);
  }

  settingsChanged(): void {
    if (this.hello && !Bun.deepEquals(this.sentSettings, this.parts.settings())) this.askForList();
  }

  /** Null if the remote engine does not answer. */
  async select(id: string): Promise<Selection | null> {
    const question = ++this.questions;
    const answer = await this.ask({ type: "select", question, id }, SELECT_LIMIT_MS);
    return answer?.type === "selected" ? answer.selection : null;
  }

  /** For each row, the logins in which its pane has the keyboard. */
  async whoLooks(ids: string[]): Promise<Login[][]> {
    const question = ++this.questions;
    const answer = await this.ask({ type: "who-looks", question, ids }, LOOK_LIMIT_MS);
    return answer?.type === "looking" ? answer.logins : [];
  }

  mark(terminal: string, marker: string | null): void {
    this.pipes?.write(lineOf({ type: "mark", terminal, marker }));
  }

  private async converse(pipes: Pipes, remote: SshRemote): Promise<void> {
    this.pipes = pipes;
    // Nothing more is written until the remote engine says hello, since sh may read ahead of its
    // script.
    pipes.write(linkScript(remote));
    const meter = floodMeter();
    for await (const line of linesOf(pipes.output)) {
      if (this.closed) return;
      if (meter(line)) return this.close(FLOODED);
      const message = parseFromHost(line);
      // What comes before the hello is from the host's login scripts.
      if (message === "garbled" && this.hello) return this.close("it sent a garbled message");
      if (typeof message !== "string") this.take(message);
    }
  }

  private take(message: FromHost): void {
    if (!this.hello) {
      if (message.type === "hello") this.greeted(message);
      return;
    }
    const { mirror } = this.parts;
    switch (message.type) {
      case "list-begins":
        if (this.askedAt === null) break;
        mirror.beginList(message.now, this.askedAt);
        this.askedAt = null;
        this.listing = true;
        break;
      case "list-ends":
        if (!this.listing) break;
        this.listing = false;
        mirror.endList();
        this.parts.onUp();
        break;
      case "row":
        if (this.listing || this.isCurrent(message.now)) mirror.take(message);
        break;
      case "gone":
        mirror.gone(message.id);
        break;
      case "heartbeat":
        if (!this.listing) this.isCurrent(message.now);
        break;
      case "selected":
      case "looking":
        this.waiting.get(message.question)?.(message);
        break;
    }
    const awaitsList = this.askedAt !== null || this.listing;
    if (!awaitsList) this.pipes?.expect(3 * HEARTBEAT_MS, "the far end has stopped answering");
  }

  private greeted(hello: Message<"hello">): void {
    if (hello.protocol !== PROTOCOL) {
      const version = hello.version.slice(0, 20);
      this.close(`the Beckon there, ${version}, is too different from this one`);
      return;
    }
    this.hello = hello;
    this.askForList();
  }

  /** False while a list is on its way. One is asked for if either clock has been set. */
  private isCurrent(remoteNow: number): boolean {
    if (this.askedAt === null && !this.parts.mirror.fitsClock(remoteNow)) this.askForList();
    return this.askedAt === null;
  }

  private askForList(): void {
    this.askedAt ??= this.parts.now();
    this.sentSettings = this.parts.settings();
    this.pipes?.write(lineOf({ type: "watch", settings: this.sentSettings }));
    this.pipes?.expect(LIST_LIMIT_MS, "the far end did not list its sessions");
  }

  private ask(message: ToHost & { question: number }, limitMs: number): Promise<Answer | null> {
    if (!this.hello || this.closed) return Promise.resolve(null);
    const { promise, resolve } = Promise.withResolvers<Answer | null>();
    const limit = setTimeout(resolve, limitMs, null);
    this.waiting.set(message.question, resolve);
    this.pipes?.write(lineOf(message));
    return promise.finally(() => {
      clearTimeout(limit);
      this.waiting.delete(message.question);
    });
  }
}

function linkScript(remote: SshRemote): string {
  const run = quoteSh(`${remote.ssh.folder}/run`);
  return `{
[ -f ${run} ] || { echo "Beckon's files there are gone" >&2; exit 1; }
touch -c ${quoteSh(clientFileOf(remote))}
echo
exec sh ${run} link
}
`;
}

/** Returns a function that counts a line, and says whether there have been too many. */
function floodMeter(): (line: string) => boolean {
  let window = { since: performance.now(), lines: 0, bytes: 0 };
  return (line) => {
    const now = performance.now();
    if (now - window.since > FLOOD.withinMs) window = { since: now, lines: 0, bytes: 0 };
    window.lines++;
    window.bytes += line.length;
    return window.lines > FLOOD.lines || window.bytes > FLOOD.bytes;
  };
}
