// The window's connection to this user's Beckon. It listens on nothing, and has no timer.
import { createHmac, randomUUID } from "node:crypto";
import { type FSWatcher, readFileSync, watch } from "node:fs";
import { type IncomingMessage, type RequestOptions, request } from "node:http";
import { basename, dirname } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { EDITOR_ROUTE, type Report, type Request } from "../protocol.ts";

export interface LinkEvents {
  connected(): void;
  requested(request: Request): void;
  closed(): void;
}

export class Link {
  private readonly route = `${EDITOR_ROUTE}/${randomUUID()}`;
  private open: { target: RequestOptions; stream: IncomingMessage } | undefined;
  private watcher: FSWatcher | undefined;
  private isDisposed = false;
  /** One step at a time, so that reports arrive in order and one stream is open. */
  private steps: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly endpointFile: string,
    private readonly events: LinkEvents,
  ) {}

  /** If Beckon is not there, this is tried again when it next writes its endpoint. */
  connect(): void {
    this.inTurn(async () => {
      if (this.open || this.isDisposed) return;
      this.watchEndpoint();
      const target = await targetOf(this.endpointFile);
      const stream = await send(target, "GET", this.route);
      this.watcher?.close();
      this.open = { target, stream };
      createInterface(stream)
        .on("line", (line) => this.events.requested(JSON.parse(line)))
        .on("error", () => {});
      stream.on("close", () => {
        this.open = undefined;
        this.events.closed();
        this.connect();
      });
      this.events.connected();
    });
  }

  report(describe: () => Report): void {
    this.inTurn(() => this.open && this.post(this.route, describe()));
  }

  /** Rejects while Beckon is stopped. */
  async post(path: string, body: unknown = {}): Promise<string> {
    if (!this.open) throw new Error("Beckon is not running.");
    return text(await send(this.open.target, "POST", path, JSON.stringify(body)));
  }

  dispose(): void {
    this.isDisposed = true;
    this.watcher?.close();
    this.open?.stream.destroy();
  }

  private inTurn(step: () => unknown): void {
    this.steps = this.steps.then(step).catch(() => {});
  }

  private watchEndpoint(): void {
    const last = this.watcher;
    this.watcher = watch(dirname(this.endpointFile), (_, name) => {
      if (name === basename(this.endpointFile)) this.connect();
    }).on("error", () => {});
    last?.close();
  }
}

/** After a crash the port may be another user's, so it has to prove itself before it gets the token. */
async function targetOf(endpointFile: string): Promise<RequestOptions> {
  const { url, token, pid, socket, proofKey } = JSON.parse(readFileSync(endpointFile, "utf8"));
  if (pid === 0) throw new Error("Beckon has stopped.");
  const headers = { authorization: `Bearer ${token}` };
  if (socket) return { socketPath: socket, headers };
  const address = { host: "127.0.0.1", port: new URL(url).port };
  const nonce = randomUUID();
  const proof = (await send(address, "GET", `/proof/${nonce}`)).resume().headers["x-beckon-proof"];
  if (proof !== createHmac("sha256", proofKey).update(nonce).digest("hex"))
    throw new Error("Another program has Beckon's port.");
  return { ...address, headers };
}

function send(
  target: RequestOptions,
  method: string,
  path: string,
  body?: string,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const answered = (response: IncomingMessage): void => {
      const { statusCode = 500 } = response;
      if (statusCode < 300) resolve(response);
      else reject(new Error(`Beckon answered ${response.resume().statusCode}.`));
    };
    request({ ...target, method, path, agent: false }, answered)
      .on("error", reject)
      .end(body);
  });
}
