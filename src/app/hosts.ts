import type { Remote } from "../remote/hosts.ts";
import { Links } from "../remote/links.ts";
import { Mirror } from "../remote/mirror.ts";
import { clientSettingsSchema } from "../remote/protocol.ts";
import { Visits } from "../remote/visits.ts";
import { isMidTurn, type Row } from "../sessions/row.ts";
import { formatLinksDown } from "../sessions/words.ts";
import { lookedAt } from "../terminals/presence.ts";
import { SECOND_MS } from "./timers.ts";
import type { Watcher, WatcherParts } from "./watcher.ts";

/** A link that is back within this time is not worth a word. */
const OUTAGE_MS = 60 * SECOND_MS;

export interface HostsParts extends Pick<WatcherParts, "store" | "settings"> {
  watcher: Watcher;
  home: string;
  port(): number;
}

/** Joins the links to other machines to the watcher. */
export class Hosts {
  readonly links: Links;
  readonly visits: Visits;
  private readonly mirrors = new Map<string, Mirror>();
  /** The hosts that were lost while agents worked there, until that has been said. */
  private readonly outages = new Map<string, { since: number; agents: number }>();

  constructor(private readonly parts: HostsParts) {
    const { watcher, store, settings, home, port } = parts;
    const { engine } = watcher;
    const { log, now } = engine.world;
    this.links = new Links({
      home,
      port,
      log,
      now,
      settings: () => clientSettingsSchema.parse(settings.config),
      mirrorOf: (host) =>
        this.mirrors.getOrInsertComputed(host, () => new Mirror(host, engine, store)),
      onLink: (host, up) => this.linkChanged(host, up),
      onHosts: (remotes) => this.dropStaleRows(remotes),
    });
    this.visits = new Visits(this.links, engine.world, (places) =>
      lookedAt(places, engine.world.table),
    );
    watcher.presence.hosts = this.visits;
    watcher.on(
      "rowRemoved",
      (row) => row.host !== null && this.mirrors.get(row.host)?.removed(row),
    );
    watcher.on("woke", () => this.woke());
    watcher.schedule.every(5 * SECOND_MS, () => this.tellOfOutages());
  }

  /** Readies a row that has left the list for its return. False if its host no longer has it. */
  adopt(row: Row): boolean {
    if (row.host === null || !row.far) return true;
    return this.mirrors.get(row.host)?.adopt(row) ?? false;
  }

  private linkChanged(host: string, up: boolean): void {
    const { engine } = this.parts.watcher;
    const atWork = [...engine.rows].filter(
      (row) =>
        row.host === host && (isMidTurn(row.shown.state) || row.shown.state === "background"),
    );
    if (up) this.outages.delete(host);
    else if (atWork.length > 0)
      this.outages.set(host, { since: engine.world.now(), agents: atWork.length });
    engine.link(host, up);
    const others = this.parts.watcher.hostsDown.filter((other) => other !== host);
    this.showDown(up ? others : [...others, host].sort());
  }

  private showDown(hosts: string[]): void {
    this.parts.watcher.hostsDown = hosts;
    this.parts.watcher.publishSoon();
  }

  /** Nothing will ever report on the rows of a host that was removed, or that lost its engine. */
  private dropStaleRows(remotes: readonly Remote[]): void {
    const { engine } = this.parts.watcher;
    const remoteOf = (host: string | null) => remotes.find((remote) => remote.host === host);
    this.showDown(this.parts.watcher.hostsDown.filter(remoteOf));
    for (const host of this.outages.keys()) if (!remoteOf(host)) this.outages.delete(host);
    for (const host of this.mirrors.keys())
      if (!remoteOf(host)?.ssh?.engine) this.mirrors.delete(host);
    for (const row of [...engine.rows].filter(({ host }) => host !== null)) {
      const remote = remoteOf(row.host);
      const lostEngine = row.far && !remote?.ssh?.engine;
      if (!remote || lostEngine) engine.remove(row);
    }
  }

  private woke(): void {
    const now = this.parts.watcher.engine.world.now();
    for (const outage of this.outages.values()) outage.since = now;
    this.links.reconnect();
  }

  private async tellOfOutages(): Promise<void> {
    const { engine, announcer } = this.parts.watcher;
    const now = engine.world.now();
    const due = [...this.outages].filter(([, { since }]) => now - since >= OUTAGE_MS);
    if (due.length === 0) return;
    for (const [host] of due) this.outages.delete(host);
    const agents = due.reduce((sum, [, outage]) => sum + outage.agents, 0);
    const whoWas = agents === 1 ? "1 agent was" : `${agents} agents were`;
    await announcer.say({
      title: formatLinksDown(due.map(([host]) => host)),
      body: `${whoWas} at work. Beckon keeps trying.`,
      urgent: false,
    });
  }
}
