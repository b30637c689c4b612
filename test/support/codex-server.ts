/** Stands in for Codex's shared server in a TestWorld: it answers from the threads that it is told of. */
export class CodexServer {
  static PID = 70;
  threads = new Map();
  /** All that Beckon sent. */
  received = [];

  constructor(world) {
    this.world = world;
    world.spawn(CodexServer.PID, ["codex", "app-server", "--managed-daemon"], {
      parent: 1,
      tty: null,
      session: CodexServer.PID,
    });
    world.connect = (_path, events) => this.accept(events);
    world.file(".codex/app-server-daemon/daemon.pid", { pid: CodexServer.PID });
    world.file(".codex/app-server-control/app-server-control.sock", "");
  }

  accept(events) {
    const alive = this.world.processes.has(CodexServer.PID);
    this.client = alive ? events : undefined;
    queueMicrotask(alive ? events.opened : events.closed);
    const send = (message) => {
      this.received.push(message);
      if (message.id)
        queueMicrotask(() =>
          events.message(JSON.stringify({ id: message.id, result: this.answer(message) })),
        );
    };
    return { send, close: () => void (this.client === events && delete this.client) };
  }

  answer({ method, params }) {
    const thread = this.threads.get(params.threadId);
    if (method === "thread/read") return { thread };
    if (method === "thread/loaded/list")
      return {
        data: [...this.threads.values()].flatMap(({ id, status }) =>
          status.type === "notLoaded" ? [] : id,
        ),
      };
    return method === "mcpServerStatus/list"
      ? { data: [{ name: "codex_tui", httpOrigin: `http://127.0.0.1:${thread?.port}` }] }
      : {};
  }

  know(id, fields = {}) {
    this.threads.set(id, {
      id,
      cwd: this.world.project,
      status: { type: "idle" },
      ...this.threads.get(id),
      ...fields,
    });
    return this.threads.get(id);
  }

  tell(method, params, id) {
    if (params.thread) this.know(params.thread.id, params.thread);
    if (params.status) this.know(params.threadId, { status: params.status });
    if (params.threadName) this.know(params.threadId, { name: params.threadName });
    this.client?.message(JSON.stringify({ id, method, params }));
  }

  die() {
    this.world.kill(CodexServer.PID);
    this.client?.closed();
  }
}

/** Writes the files of a working thread that no hook or feed tells of. Its id ends in `name`. */
export function beginThreadInFiles(world, originator, name = originator) {
  const time = world.now.toString(16).padStart(12, "0");
  const id = `${time.slice(0, 8)}-${time.slice(8)}-${name}`;
  const timestamp = new Date(world.now).toISOString();
  const path = `.codex/sessions/2026/06/01/rollout-0-${id}.jsonl`;
  for (const payload of [{ originator, cwd: world.project }, { type: "task_started" }])
    world.file(path, { timestamp, type: "event_msg", payload }, "append");
  world.file(`.codex/thread-writer-locks/${id}.lock`, "");
}
