import { version } from "../../package.json";
import { plain } from "../sessions/words.ts";
import { Backoff, doubling } from "../system/backoff.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";
import type { Connection } from "./connection.ts";
import type { Remote, SshRemote } from "./hosts.ts";
import type { Mirror } from "./mirror.ts";
import { MAX_ROWS } from "./protocol.ts";
import { formatWayIn } from "./route.ts";
import { Stream, type StreamParts } from "./stream.ts";
import { openTunnel } from "./tunnel.ts";

export interface LinkParts extends Pick<StreamParts, "now" | "settings"> {
  home: string;
  /** The watcher's port, to which a host's hooks are tunnelled. */
  port(): number;
  log: Log;
  mirrorOf(host: string): Mirror;
  /** False when a link is first tried, lost or removed. A host with only a token is always up. */
  onLink(host: string, up: boolean): void;
}

export const CONNECTING = "connecting";
const STEADY_MS = 30_000;

/**
 * Doubles from a second to ten, and is a minute after some five minutes of failures. A refused key
 * waits five minutes, since hosts ban an address that keeps failing to log in.
 */
export function retryPause(failures: number, cause: string): number {
  const isRefused = /Permission denied|authentication failures/.test(cause);
  if (isRefused && failures > 2) return 300_000;
  return failures < 30 ? doubling(1000, 10_000)(failures, cause) : 60_000;
}

/** Keeps one host connected: to its engine, or by a tunnel for its hooks. */
export class Link {
  private connection: Connection | undefined;
  private isUp = false;
  /** Why the last connection ended. Empty before the first has. */
  private cause = "";
  private retry: Timer | undefined;
  private readonly backoff = new Backoff(retryPause, STEADY_MS);
  private retriesAtOnce = false;
  private stopped = false;

  constructor(
    readonly remote: Remote,
    private readonly parts: LinkParts,
  ) {
    parts.onLink(remote.host, !remote.ssh);
    this.resetBackoff();
  }

  /** Undefined while the link is down, and for a host with hooks alone. */
  get stream(): Stream | undefined {
    return this.connection instanceof Stream ? this.connection : undefined;
  }

  health(): Health {
    const { host, ssh } = this.remote;
    const part = `remote ${host}`;
    const again = `run \`beckon remote ${host}\` again`;
    if (!ssh) return { part, ok: true, detail: "has a token and no tunnel" };
    if (!this.isUp) {
      if (!this.cause) return { part, ok: false, detail: CONNECTING };
      const remedy = `Check that ${formatWayIn({ host, pipe: ssh.pipe })}, then ${again}.`;
      return { part, ok: false, detail: `down: ${this.cause}`, remedy };
    }
    if (!ssh.engine) {
      const upgrade = ssh.engine === undefined ? `; ${again} to see approvals and kills too` : "";
      return { part, ok: true, detail: `linked, with hooks alone${upgrade}` };
    }
    const refused = this.parts.mirrorOf(host).refused.size;
    if (refused > 0) {
      const remedy = `A host can show ${MAX_ROWS} sessions. If it has fewer, ${again}.`;
      return { part, ok: false, detail: `linked; sessions that are not shown: ${refused}`, remedy };
    }
    const theirs = this.stream?.hello?.version ?? version;
    const differs = theirs === version ? "" : ` to Beckon ${plain(theirs, 20)}; ${again} to update`;
    return { part, ok: true, detail: `linked${differs}` };
  }

  /** Tries at once, if the link is down. */
  resetBackoff(): void {
    const { ssh } = this.remote;
    if (!ssh || this.isUp) return;
    clearTimeout(this.retry);
    this.backoff.reset();
    this.cause = "";
    // A try that is under way may have begun before the fault was fixed.
    if (this.connection) this.retriesAtOnce = true;
    else void this.connect({ ...this.remote, ssh });
  }

  reconnect(): void {
    this.connection?.close("this machine has slept");
    this.wentDown();
    this.resetBackoff();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.retry);
    this.connection?.close("stopped");
    await this.connection?.ended;
  }

  private async connect(remote: SshRemote): Promise<void> {
    const { home, port, log, now, settings, mirrorOf } = this.parts;
    const { host } = remote;
    const onUp = (): void => this.cameUp();
    this.connection = remote.ssh.engine
      ? new Stream(remote, home, { mirror: mirrorOf(host), now, settings, onUp })
      : openTunnel(remote, home, port(), onUp);
    const cause = await this.connection.ended;
    this.connection = undefined;
    if (this.stopped) return;
    if (cause !== this.cause || this.isUp) log(`The link to ${host} is down: ${cause}`);
    this.wentDown();
    this.cause = this.retriesAtOnce ? "" : cause;
    const pauseMs = this.retriesAtOnce ? 0 : this.backoff.failed(cause);
    this.retriesAtOnce = false;
    this.retry = setTimeout(() => void this.connect(remote), pauseMs);
  }

  private cameUp(): void {
    if (this.isUp || this.stopped) return;
    this.isUp = true;
    this.backoff.started();
    this.retriesAtOnce = false;
    this.parts.log(`Linked to ${this.remote.host}`);
    this.parts.onLink(this.remote.host, true);
  }

  private wentDown(): void {
    if (!this.isUp) return;
    this.isUp = false;
    this.parts.onLink(this.remote.host, false);
  }
}
