export interface Outbox {
  /** Queues one event and returns at once. */
  send(event: object): void;
  /** Resolves when all is sent, or after half a second. For an agent that is about to exit. */
  drain(): Promise<void>;
}

/**
 * Posts a plugin's events in order over a plain socket, which no proxy setting can divert. While
 * Beckon is away it keeps the latest ones, so that a Beckon started later learns of a block. It
 * never throws and never keeps the agent's process alive.
 *
 * Its source is copied into the plugin file: it may use nothing from outside its own body.
 */
export function openOutbox(
  agent: string,
  endpointPath: string,
  variables: readonly string[],
  socketFile: string,
): Outbox {
  const KEPT = 200;
  const waiting: string[] = [];
  let sending: Promise<void> | null = null;
  let retry: ReturnType<typeof setTimeout> | undefined;

  /** A socket's path may have 103 bytes, so a longer one is reached through a short-lived link. */
  function connectTo(path: string) {
    const fs = process.getBuiltinModule("node:fs");
    const net = process.getBuiltinModule("node:net");
    if (Buffer.byteLength(path) <= 103) return net.connect({ path });
    const folder = fs.mkdtempSync("/tmp/beckon-");
    try {
      fs.symlinkSync(path, `${folder}/socket`);
      return net.connect({ path: `${folder}/socket` });
    } finally {
      fs.rmSync(folder, { recursive: true });
    }
  }

  /** With its start time, Beckon finds the process also in a sandbox that has pids of its own. */
  function pidWithStart(): string {
    const fs = process.getBuiltinModule("node:fs");
    if (!fs.existsSync("/proc/self/stat")) return "";
    const stat = fs.readFileSync("/proc/self/stat", "utf8");
    return `${process.pid}:${stat.slice(stat.lastIndexOf(")") + 2).split(" ")[19]}`;
  }

  function post(body: string): Promise<boolean> {
    return new Promise<boolean>((resolve) => {
      const fs = process.getBuiltinModule("node:fs");
      const endpoint = JSON.parse(fs.readFileSync(endpointPath, "utf8"));
      const { url, token, pid, socket: named, proofKey } = endpoint;
      const beside = endpointPath.replace(/[^\\/]*$/, socketFile);
      const path = fs.existsSync(beside) ? beside : named;
      // The port is for a watcher with no socket. Signal 0 throws unless the pid is the user's.
      const reachesWatcher = path || (proofKey && pid > 0 && process.kill(pid, 0));
      if (!reachesWatcher) return resolve(false);
      const { host, port } = new URL(url);
      const forwarded = variables.filter((name) => /^[ -~]+$/.test(process.env[name] ?? ""));
      const head = [
        `POST /hooks/${agent} HTTP/1.1`,
        `host: ${host}`,
        `authorization: Bearer ${token}`,
        `content-length: ${Buffer.byteLength(body)}`,
        "connection: close",
        `x-beckon-pid: ${process.pid}`,
        `x-beckon-ancestors: ${pidWithStart()}`,
        ...forwarded.map((name) => `x-beckon-env-${name}: ${process.env[name]}`),
      ];
      const socket = path
        ? connectTo(path)
        : process.getBuiltinModule("node:net").connect(Number(port), "127.0.0.1");
      const finish = (sent: boolean): void => {
        socket.destroy();
        resolve(sent);
      };
      socket.on("error", () => finish(false));
      socket.on("close", () => finish(false));
      socket.setTimeout(1500, () => finish(false));
      socket.unref();
      const deliver = (): void => {
        socket.on("data", () => finish(true));
        socket.write(`${head.join("\r\n")}\r\n\r\n${body}`);
      };
      if (path) return deliver();

      // After a crash, the pid and the port can be another program's, which cannot sign the nonce.
      const { createHmac, randomUUID } = process.getBuiltinModule("node:crypto");
      const nonce = randomUUID();
      const proof = createHmac("sha256", proofKey).update(nonce).digest("hex");
      socket.once("data", (answer) => (String(answer).includes(proof) ? deliver() : finish(false)));
      socket.write(`GET /proof/${nonce} HTTP/1.1\r\nhost: ${host}\r\n\r\n`);
    }).catch(() => false);
  }

  async function sendAll(): Promise<void> {
    clearTimeout(retry);
    for (let body = waiting[0]; body !== undefined && (await post(body)); body = waiting[0]) {
      // A full queue may have dropped this event while it was on its way.
      if (waiting[0] === body) waiting.shift();
    }
    sending = null;
    if (waiting.length > 0) retry = setTimeout(flush, 2000).unref();
  }

  function flush(): void {
    if (waiting.length > 0) sending ??= sendAll().catch(() => {});
  }

  return {
    send(event) {
      waiting.push(JSON.stringify({ ...event, at: Date.now() }));
      if (waiting.length > KEPT) waiting.shift();
      flush();
    },
    drain: () =>
      new Promise((resolve) => {
        const limit = setTimeout(resolve, 500);
        void Promise.resolve(sending).then(() => {
          clearTimeout(limit);
          resolve();
        });
      }),
  };
}
