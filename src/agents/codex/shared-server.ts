// Turns what one profile's shared server says of its threads into signals.
import { join } from "node:path";
import * as z from "zod/mini";
import type { Row } from "../../sessions/row.ts";
import type { Fact, ProcessId, Stamp, Status } from "../../sessions/signal.ts";
import { parseJson } from "../../system/encoding.ts";
import { readText } from "../../system/files.ts";
import type { AdapterContext } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import { titled } from "../facts.ts";
import type { FollowedConversation } from "../followed-conversation.ts";
import { terminalOf } from "./binding.ts";
import { Feed, type Notice, type ThreadInfo, type ThreadStatus } from "./feed.ts";
import type { CodexState } from "./memory.ts";
import { findRollout } from "./rollout.ts";

interface Thread {
  id: string;
  info?: ThreadInfo | undefined;
  status?: ThreadStatus | undefined;
  statusAt: number;
  terminal?: ProcessId | null;
  /** The search for its terminal is under way. */
  isBinding?: boolean;
  /** When a terminal started or resumed it, until that has been passed on. */
  openedAt?: number | undefined;
  /** The feed has told of a turn since the thread was loaded. */
  hasWorked?: boolean;
}

const DEEPEST_SUBAGENT = 8;
const UNLOADED: ThreadStatus = { type: "notLoaded", activeFlags: undefined };

const pidFileSchema = z.object({ pid: z.int() });

export const socketIn = (profile: string): string =>
  join(profile, "app-server-control", "app-server-control.sock");

export class SharedServer {
  private readonly threads = new Map<string, Thread>();
  private readonly feed: Feed;
  private readonly process: ProcessId | null;

  /** With `wasRunning`, the threads that it holds are older than this Beckon. */
  constructor(
    private readonly context: AdapterContext,
    private readonly conversations: Conversations<CodexState>,
    private readonly profile: string,
    wasRunning: boolean,
    onClosed: () => void,
  ) {
    this.process = serverOf(profile, context);
    this.feed = new Feed(context, socketIn(profile), {
      ready: () => this.addLoadedThreads(wasRunning),
      notice: (method, notice) => this.onNotice(method, notice),
      closed: () => {
        for (const id of this.threads.keys()) this.leaveFeed(id, { kind: "status", status: null });
        this.threads.clear();
        onClosed();
      },
    });
  }

  holds(id: string): boolean {
    return this.threads.has(id);
  }

  close(): void {
    this.feed.close();
  }

  private async addLoadedThreads(wasRunning: boolean): Promise<void> {
    const { context } = this;
    const ids = await this.feed.loadedThreads();
    if (!ids) context.reportFault("status", "the shared server gave no list of its threads");
    const statusAt = wasRunning ? context.startedAt : context.now();
    const rowOf = (conversation: string): Readonly<Row> | undefined =>
      context.rowOf({ agent: context.agent, host: null, conversation, process: null });
    const { known = [], unknown = [] } = Object.groupBy(
      ids?.filter((id) => !this.holds(id)) ?? [],
      (id) => (rowOf(id) ? "known" : "unknown"),
    );
    const add = (id: string, successors?: Promise<unknown>): Promise<void> =>
      this.addThread({ id, statusAt }, !wasRunning, successors);
    const successors = Promise.all(unknown.map((id) => add(id)));
    // A stored block counts until it is renewed, so that cannot wait.
    const renew = (id: string): Promise<void> =>
      add(id, rowOf(id)?.shown.state === "blocked" ? undefined : successors);
    await Promise.all([successors, ...known.map(renew)]);
  }

  private onNotice(method: string, { threadId, threadName, status, thread: info }: Notice): void {
    const id = info?.id ?? threadId;
    if (!id || !method.startsWith("thread/")) return;
    const known = this.threads.get(id);
    const now = this.context.now();
    if (method === "thread/closed" || status?.type === UNLOADED.type) {
      this.threads.delete(id);
      if (known) this.publish({ ...known, status: UNLOADED, statusAt: now });
      this.leaveFeed(id, { kind: "closed", leaving: false });
    } else if (!known) {
      const thread = { id, info, status: status ?? info?.status, statusAt: now };
      if (info || status) this.context.inBackground(this.addThread(thread, true));
    } else if (status) {
      const startsTurn = status.type === "active" && !isActive(known);
      known.hasWorked ||= startsTurn;
      known.status = status;
      known.statusAt = now;
      this.publish(known);
      if (startsTurn) this.context.inBackground(this.bindToTerminal(known, false));
    } else if (threadName && known.info) {
      known.info.name = threadName;
      this.conversations.find(id)?.emit(stampAt(now), titled(threadName));
    } else if (method.startsWith("thread/goal/")) {
      // The one sign that a terminal has resumed a thread whose turn still runs (0.177.3).
      this.context.inBackground(this.bindToTerminal(known, true));
    }
  }

  /** `successors` settles once the threads that may have replaced it have their terminals. */
  private async addThread(
    thread: Thread,
    justOpened: boolean,
    successors?: Promise<unknown>,
  ): Promise<void> {
    const addedAt = thread.statusAt;
    this.threads.set(thread.id, thread);
    thread.info ??= await this.feed.readThread(thread.id);
    thread.status ??= thread.info?.status;
    if (justOpened && thread.status && !isActive(thread)) thread.openedAt = addedAt;
    // The end of a thread that was cleared meanwhile must not count for a moment.
    if (successors && !isActive(thread)) await successors;
    const isRoot = this.rootOf(thread) === thread;
    const binding = isRoot && this.bindToTerminal(thread, justOpened);
    // A suspended terminal holds up the search, and a row from before a restart need not wait.
    if (!isRoot || !justOpened) this.publish(thread);
    await binding;
  }

  private async bindToTerminal(thread: Thread, justOpened: boolean): Promise<void> {
    const { id, info } = thread;
    const needsTerminal = this.rootOf(thread) === thread && !this.livingTerminal(thread);
    if (!info || !needsTerminal || thread.isBinding) return;
    thread.isBinding = true;
    const port = (): Promise<number | undefined> => this.feed.terminalPort(id);
    const clues = { id, cwd: info.cwd, name: info.name, justOpened, port };
    thread.terminal = await terminalOf(this.context, clues);
    thread.isBinding = false;
    if (this.threads.get(id) === thread) this.publish(thread);
  }

  /**
   * The user's thread that this one is, or works for. The threads that invent titles or review
   * requests have none.
   */
  private rootOf(thread: Thread | undefined, depth = 0): Thread | undefined {
    const info = thread?.info;
    if (!info || depth > DEEPEST_SUBAGENT || info.threadSource === "guardian_review")
      return undefined;
    if (info.parentThreadId) return this.rootOf(this.threads.get(info.parentThreadId), depth + 1);
    const isHidden = info.ephemeral && info.threadSource !== "tui_side_chat";
    return isHidden ? undefined : thread;
  }

  /** Tells the state of the user's thread, after a change in it or in one of its subagents. */
  private publish(changed: Thread): void {
    const root = this.rootOf(changed);
    if (!root?.status) return;
    // A row that was made now, before its terminal is known, would be a second one.
    if (root.isBinding && !this.conversations.find(root.id)) return;
    const family = [...this.threads.values()].filter((thread) => this.rootOf(thread) === root);
    const process = this.livingTerminal(root);
    const subject = { agent: this.context.agent, host: null, conversation: root.id, process };
    // A thread that its terminal has left stays loaded for a minute. It is a session if it works.
    const isSession = process || this.context.rowOf(subject) || family.some(isActive);
    if (!isSession) return;

    const followed = this.conversations.get(subject).startedIn(root.info?.cwd);
    followed.subject = subject;
    followed.memory.inFeed = true;
    // A thread that works is open, whatever was told of its end.
    if (followed.evidence?.closed && isActive(root)) root.openedAt ??= root.statusAt;
    if (root.openedAt !== undefined)
      followed.emit(stampAt(root.openedAt), [{ kind: "opened", again: true }]);
    // Of the threads that a terminal opened while Beckon was stopped, it shows the newest.
    else if (!followed.evidence && root.info?.createdAt)
      followed.emit(stampAt(root.info.createdAt * 1000), [{ kind: "opened" }]);
    root.openedAt = undefined;
    const subagents = [...new Set([...family, changed])].filter((thread) => thread !== root);
    const stamp = stampAt(changed.statusAt);
    followed.emit(stamp, [
      { kind: "status", status: statusOf(root, family) },
      ...subagents.map(taskOf),
      { kind: "details", details: { server: this.process } },
      ...titled(root.info?.name),
    ]);

    // A rewind goes on in another rollout.
    followed.followTranscript(root.info?.path);
    if (!followed.hasTranscript && !root.info?.path)
      followed.followTranscript(findRollout(this.profile, root.id));
    followed.catchUp();
    followed.emit(stamp, describeRequest(followed, root));
    if (changed !== root) return;
    followed.emit(stamp, overlookedTurn(followed, root));
    if (root.status.type === "systemError")
      followed.emit(stamp, [{ kind: "ended", outcome: "errored" }]);
    if (isActive(root) && !followed.hasTranscript) followed.emit(stamp, [{ kind: "prompted" }]);
  }

  private livingTerminal({ terminal }: Thread): ProcessId | null {
    const lives = terminal && this.context.identify(terminal.pid)?.start === terminal.start;
    return lives ? terminal : null;
  }

  /** From now on, hooks and the rollout are all that tell of the thread. */
  private leaveFeed(id: string, last: Fact): void {
    const followed = this.conversations.find(id);
    if (!followed) return;
    followed.memory.inFeed = false;
    followed.emit(stampAt(this.context.now()), [last]);
  }
}

/** The process that the pid file names. In a sandbox that is not the one with that pid here. */
function serverOf(profile: string, context: AdapterContext): ProcessId | null {
  const pidFile = parseJson(readText(join(profile, "app-server-daemon", "daemon.pid")));
  const pid = pidFileSchema.safeParse(pidFile).data?.pid ?? 0;
  context.running(true);
  const servers = context.auxiliaries("server");
  const found = servers.flatMap(({ start }) => context.findBySandboxPid({ pid, start }) ?? []);
  return found[0] ?? context.identify(pid);
}

/** The feed says only that a thread waits. A hook or the rollout says for what. */
function describeRequest(
  { memory, evidence }: FollowedConversation<CodexState>,
  root: Thread,
): Fact[] {
  const { unconfirmedRequest, tools } = memory;
  if (evidence?.reading?.is !== "waiting") return [];
  memory.unconfirmedRequest = undefined;
  if (unconfirmedRequest) return unconfirmedRequest;
  const rootAsks = !!root.status?.activeFlags?.length;
  const call = rootAsks && evidence.requests.length === 0 ? tools.latest() : undefined;
  return call ? tools.ask(call.id, { id: call.id, reason: evidence.reading.reason }) : [];
}

/**
 * The feed states no times. Notices that waited, as while Beckon hung, date a thread's opening after
 * its turn, whose lines then pass for an earlier run's.
 */
function overlookedTurn(
  { memory, evidence }: FollowedConversation<CodexState>,
  root: Thread,
): Fact[] {
  const hasEndedUnseen = root.hasWorked && !isActive(root) && !evidence?.work && !evidence?.end;
  return hasEndedUnseen && memory.lastEnd ? [{ kind: "prompted" }, ...memory.lastEnd.facts] : [];
}

function stampAt(at: number): Stamp {
  return { at, source: "status" };
}

function isActive({ status }: Thread): boolean {
  return status?.type === "active";
}

function taskOf(subagent: Thread): Fact {
  return { kind: "task", task: { id: subagent.id, kind: "subagent" }, running: isActive(subagent) };
}

function statusOf(root: Thread, family: readonly Thread[]): Status {
  const flags = family.flatMap(({ status }) => status?.activeFlags ?? []);
  if (flags.includes("waitingOnApproval")) return { is: "waiting", reason: "permission" };
  if (flags.includes("waitingOnUserInput")) return { is: "waiting", reason: "question" };
  return isActive(root) ? { is: "busy" } : { is: "idle", untold: "done" };
}
