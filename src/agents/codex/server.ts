// Turns what one profile's shared server says of its threads into signals.
import { join } from "node:path";
import type { Fact, ProcessId, Status } from "../../sessions/signal.ts";
import { parseJson } from "../../system/encoding.ts";
import { readSmall } from "../../system/files.ts";
import type { AdapterContext } from "../agent.ts";
import { titled } from "../facts.ts";
import type { Tracked, Tracker } from "../tracker.ts";
import { terminalOf } from "./binding.ts";
import { Feed, type Notice, type ThreadInfo, type ThreadStatus } from "./feed.ts";
import { findRollout, type Memory } from "./rollout.ts";

interface Thread {
  id: string;
  info?: ThreadInfo | undefined;
  status?: ThreadStatus | undefined;
  statusAt: number;
  terminal: ProcessId | null;
  binding: boolean;
  /** When a terminal started or resumed it, until that has been passed on. */
  openedAt?: number | undefined;
}

export const socketIn = (profile: string): string =>
  join(profile, "app-server-control", "app-server-control.sock");

export class Server {
  private readonly threads = new Map<string, Thread>();
  private readonly feed: Feed;
  private readonly process: ProcessId | null;

  /** With `wasRunning`, the threads that it holds are older than this Beckon. */
  constructor(
    private readonly context: AdapterContext,
    private readonly tracker: Tracker<Memory>,
    private readonly profile: string,
    wasRunning: boolean,
    onClosed: () => void,
  ) {
    this.process = context.identify(
      Number(
        Object(
          parseJson(readSmall(join(profile, "app-server-daemon", "daemon.pid"))?.toString() ?? ""),
        ).pid,
      ),
    );
    this.feed = new Feed(context, socketIn(profile), {
      ready: async () => {
        const ids = await this.feed.loaded();
        if (!ids) context.misread("status", "the shared server gave no list of its threads");
        for (const id of ids ?? [])
          if (!this.threads.has(id))
            this.meet(id, !wasRunning, wasRunning ? context.startedAt : context.now());
      },
      notice: (method, notice) => this.notice(method, notice),
      closed: () => {
        for (const id of this.threads.keys()) this.unfeed(id, [{ kind: "status", status: null }]);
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

  private notice(method: string, { threadId, threadName, status, thread: info }: Notice): void {
    const id = info?.id ?? threadId;
    if (!id || !method.startsWith("thread/")) return;
    const known = this.threads.get(id);
    if (method === "thread/closed" || status?.type === "notLoaded") {
      this.threads.delete(id);
      if (known)
        this.publish({
          ...known,
          status: { type: "notLoaded", activeFlags: undefined },
          statusAt: this.context.now(),
        });
      this.unfeed(id, [{ kind: "closed", leaving: false }]);
    } else if (!known) {
      if (info || status) this.meet(id, true, this.context.now(), info, status);
    } else if (status) {
      const starts = status.type === "active" && known.status?.type !== "active";
      this.publish(Object.assign(known, { status, statusAt: this.context.now() }));
      if (starts) this.context.spawn(this.bind(known, false));
    } else if (threadName && known.info) {
      known.info.name = threadName;
      this.tracker
        .known(id)
        ?.emit({ at: this.context.now(), source: "status" }, titled(threadName));
    } else if (method.startsWith("thread/goal/")) {
      // The one sign that a terminal has resumed a thread whose turn still runs (0.177.3).
      this.context.spawn(this.bind(known, true));
    }
  }

  private meet(
    id: string,
    joined: boolean,
    at: number,
    info?: ThreadInfo,
    status = info?.status,
  ): void {
    const thread: Thread = { id, info, status, statusAt: at, terminal: null, binding: false };
    this.threads.set(id, thread);
    const learn = async (): Promise<void> => {
      thread.info ??= await this.feed.read(id);
      thread.status ??= thread.info?.status;
      if (joined && thread.status?.type === "idle") thread.openedAt = at;
      if (this.rootOf(thread) === thread) await this.bind(thread, joined);
      else this.publish(thread);
    };
    this.context.spawn(learn());
  }

  private async bind(thread: Thread, joined: boolean): Promise<void> {
    const { id, info } = thread;
    if (!info || thread.binding || this.rootOf(thread) !== thread || this.livingTerminal(thread))
      return;
    thread.binding = true;
    thread.terminal = await terminalOf(this.context, {
      id,
      cwd: info.cwd,
      name: info.name,
      joined,
      port: () => this.feed.terminalPort(id),
    });
    thread.binding = false;
    if (this.threads.get(id) === thread) this.publish(thread);
  }

  /** The user's thread that this one is or works for. Threads that invent titles or review requests have none. */
  private rootOf(thread: Thread | undefined, depth = 0): Thread | undefined {
    const info = thread?.info;
    if (!info || depth > 8 || info.threadSource === "guardian_review") return undefined;
    if (info.parentThreadId) return this.rootOf(this.threads.get(info.parentThreadId), depth + 1);
    return info.ephemeral && info.threadSource !== "tui_side_chat" ? undefined : thread;
  }

  private publish(changed: Thread): void {
    const root = this.rootOf(changed);
    if (!root?.status || (root.binding && !this.tracker.known(root.id))) return;
    const family = [...this.threads.values()].filter((thread) => this.rootOf(thread) === root);
    const subject = {
      agent: this.context.agent,
      host: null,
      conversation: root.id,
      process: this.livingTerminal(root),
    };
    // A thread that its terminal has left stays loaded for a minute. It is no session unless it still works.
    if (
      !subject.process &&
      !this.context.rowOf(subject) &&
      !family.some(({ status }) => status?.type === "active")
    )
      return;
    const tracked = this.tracker.get(subject).startedIn(root.info?.cwd);
    Object.assign(tracked, { subject }).memory.fed = true;
    if (root.openedAt !== undefined)
      tracked.emit({ at: root.openedAt, source: "status" }, [{ kind: "opened", again: true }]);
    root.openedAt = undefined;
    const stamp = { at: changed.statusAt, source: "status" } as const;
    const subagents = [...new Set([...family, changed])].filter((thread) => thread !== root);
    tracked.emit(stamp, [
      { kind: "status", status: statusOf(root, family) },
      ...subagents.map(
        ({ id, status }): Fact => ({
          kind: "task",
          task: { id, kind: "subagent" },
          running: status?.type === "active",
        }),
      ),
      { kind: "details", details: { server: this.process } },
      ...titled(root.info?.name),
    ]);
    this.tellOfTurn(root, tracked, changed === root);
  }

  private tellOfTurn(
    { id, info, status, statusAt }: Thread,
    tracked: Tracked<Memory>,
    changed: boolean,
  ): void {
    if (!tracked.following) tracked.follow(info?.path ?? findRollout(this.profile, id));
    tracked.catchUp();
    const stamp = { at: statusAt, source: "status" } as const;
    if (changed && status?.type === "systemError")
      tracked.emit(stamp, [{ kind: "ended", outcome: "errored" }]);
    if (changed && status?.type === "active" && !tracked.following)
      tracked.emit(stamp, [{ kind: "prompted" }]);
  }

  private livingTerminal({ terminal }: Thread): ProcessId | null {
    return terminal && this.context.identify(terminal.pid)?.start === terminal.start
      ? terminal
      : null;
  }

  private unfeed(id: string, facts: Fact[]): void {
    const tracked = this.tracker.known(id);
    if (tracked) tracked.memory.fed = false;
    tracked?.emit({ at: this.context.now(), source: "status" }, facts);
  }
}

function statusOf(root: Thread, family: readonly Thread[]): Status {
  const flags = family.flatMap(({ status }) => status?.activeFlags ?? []);
  if (flags.includes("waitingOnApproval")) return { is: "waiting", reason: "permission" };
  if (flags.includes("waitingOnUserInput")) return { is: "waiting", reason: "question" };
  return root.status?.type === "active" ? { is: "busy" } : { is: "idle", untold: "done" };
}
