import { Failure, messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import { digestOf, type Remote, readRemotes } from "./hosts.ts";
import { Link, type LinkParts } from "./link.ts";
import type { Stream } from "./stream.ts";

export interface LinksParts extends LinkParts {
  /** Called with all hosts that are set up, each time that remotes.json has been read. */
  onHosts(remotes: readonly Remote[]): void;
}

/** A link for each host in remotes.json. */
export class Links {
  /** By the digest of the host's token. */
  private readonly links = new Map<string, Link>();
  private fileFault: Health[] = [];

  constructor(private readonly parts: LinksParts) {}

  /** Follows remotes.json, and tries at once the links that are down. */
  reload(): void {
    const remotes = this.read();
    if (!remotes) return;
    const wanted = new Map(remotes.map((remote) => [digestOf(remote.token), remote]));
    for (const [key, link] of this.links) {
      if (Bun.deepEquals(link.remote, wanted.get(key))) continue;
      this.links.delete(key);
      void link.stop();
      this.parts.onLink(link.remote.host, false);
    }
    this.parts.onHosts(remotes);
    for (const link of this.links.values()) link.resetBackoff();
    for (const [key, remote] of wanted)
      if (!this.links.has(key)) this.links.set(key, new Link(remote, this.parts));
  }

  /** After sleep a connection is most likely dead, and ssh would take 40 s to find that out. */
  reconnect(): void {
    for (const link of this.links.values()) link.reconnect();
  }

  settingsChanged(): void {
    for (const link of this.links.values()) link.stream?.settingsChanged();
  }

  hostOfToken(token: string): string | null {
    return this.links.get(digestOf(token))?.remote.host ?? null;
  }

  get hasPipes(): boolean {
    return this.links.values().some(({ remote }) => remote.ssh?.pipe);
  }

  streamTo(host: string): Stream | undefined {
    return this.to(host)?.stream;
  }

  /** What the user would type to run `command` on the host, in a terminal. Null without ssh. */
  loginCommand(host: string, command: string): string[] | null {
    const { config, pipe } = this.to(host)?.remote.ssh ?? {};
    return pipe ? null : ["ssh", ...(config ? ["-F", config] : []), "-t", host, command];
  }

  health(): Health[] {
    return [...this.fileFault, ...this.links.values().map((link) => link.health())];
  }

  async stop(): Promise<void> {
    await Promise.all(this.links.values().map((link) => link.stop()));
  }

  private to(host: string): Link | undefined {
    return this.links.values().find(({ remote }) => remote.host === host);
  }

  private read(): Remote[] | null {
    try {
      const remotes = readRemotes(this.parts.home);
      this.fileFault = [];
      return remotes;
    } catch (error) {
      const remedy = error instanceof Failure ? error.remedy : undefined;
      this.fileFault = [{ part: "remotes", ok: false, detail: messageOf(error), remedy }];
      this.parts.log(messageOf(error));
      return null;
    }
  }
}
