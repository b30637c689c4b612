import { Failure, messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";
import { digestOf, type Remote, readRemotes } from "./hosts.ts";
import { openTunnel, type Tunnel } from "./tunnel.ts";

export interface LinkOptions {
  home: string;
  port: number;
  log: Log;
  /**
   * Called with false when a host's link is first tried, lost or removed. A host with only a token
   * is always up.
   */
  onLink(host: string, up: boolean): void;
}

export interface Links {
  /** Follows remotes.json, and tries at once the links that are down. */
  reload(): void;
  hostOfToken(token: string): string | null;
  health(): Health[];
  stop(): Promise<void>;
}

interface Link {
  remote: Remote;
  health(): Health;
  hurry(): void;
  stop(): Promise<unknown>;
}

export function startLinks(options: LinkOptions): Links {
  const links = new Map<string, Link>();
  let fileFault: Health[] = [];

  function reload(): void {
    let remotes: Remote[];
    try {
      remotes = readRemotes(options.home);
      fileFault = [];
    } catch (error) {
      fileFault = [
        {
          part: "remotes",
          ok: false,
          detail: messageOf(error),
          remedy: error instanceof Failure ? error.remedy : undefined,
        },
      ];
      options.log(messageOf(error));
      return;
    }
    const wanted = new Map(remotes.map((remote) => [digestOf(remote.token), remote]));
    for (const [key, link] of links) {
      if (Bun.deepEquals(link.remote, wanted.get(key))) continue;
      links.delete(key);
      void link.stop();
      options.onLink(link.remote.host, false);
    }
    for (const link of links.values()) link.hurry();
    for (const [key, remote] of wanted)
      if (!links.has(key)) links.set(key, keepLink(remote, options));
  }

  reload();
  return {
    reload,
    hostOfToken: (token) => links.get(digestOf(token))?.remote.host ?? null,
    health: () => [...fileFault, ...[...links.values()].map((link) => link.health())],
    async stop() {
      await Promise.all([...links.values()].map((link) => link.stop()));
    },
  };
}

/**
 * Doubles from a second to a minute. A refused key waits five, since hosts ban those who keep
 * knocking.
 */
export function retryPause(failures: number, cause: string): number {
  return /Permission denied|authentication failures/.test(cause) && failures > 2
    ? 300_000
    : Math.min(1000 * 2 ** failures, 60_000);
}

export const CONNECTING = "connecting";
const STEADY_MS = 30_000;

function keepLink(remote: Remote, { home, port, log, onLink }: LinkOptions): Link {
  const { host, ssh } = remote;
  const part = `remote ${host}`;
  let health: Health = { part, ok: !ssh, detail: ssh ? CONNECTING : "has a token and no tunnel" };
  let tunnel: Tunnel | undefined;
  let timer: Timer | undefined;
  let failures = 0;
  let stopped = false;

  async function connect(): Promise<void> {
    if (!ssh) return;
    let upAt: number | undefined;
    tunnel = openTunnel({ ...remote, ssh }, home, port, () => {
      upAt = performance.now();
      health = { part, ok: true, detail: "linked" };
      log(`Linked to ${host}`);
      onLink(host, true);
    });
    const cause = await tunnel.ended;
    tunnel = undefined;
    if (stopped) return;
    const remedy = `Check that \`ssh ${host}\` logs in without a question, then run \`beckon remote ${host}\` again.`;
    health = { part, ok: false, detail: `down: ${cause}`, remedy };
    log(`The link to ${host} is down: ${cause}`);
    if (upAt !== undefined) onLink(host, false);
    if (upAt !== undefined && performance.now() - upAt > STEADY_MS) failures = 0;
    timer = setTimeout(connect, retryPause(failures++, cause));
  }

  onLink(host, !ssh);
  void connect();
  return {
    remote,
    health: () => health,
    hurry() {
      if (tunnel || !ssh) return;
      clearTimeout(timer);
      failures = 0;
      health = { part, ok: false, detail: CONNECTING };
      void connect();
    },
    async stop() {
      stopped = true;
      clearTimeout(timer);
      tunnel?.close();
      await tunnel?.ended;
    },
  };
}
