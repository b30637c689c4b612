// The client's half of focus and presence for sessions on hosts.
import type { World } from "../engine/world.ts";
import type { Row } from "../sessions/row.ts";
import { plain } from "../sessions/words.ts";
import { doubling } from "../system/backoff.ts";
import { focus } from "../terminals/focus.ts";
import { MULTIPLEXERS } from "../terminals/multiplexers/index.ts";
import { commandLine } from "../terminals/open/job.ts";
import type { FocusResult, Place } from "../terminals/place.ts";
import { elsewhere } from "../terminals/presence.ts";
import { Probe } from "../terminals/probe.ts";
import type { Undo } from "../terminals/undo.ts";
import { editorPlace, remoteEditorIsInFront } from "./editor-terminals.ts";
import type { Links } from "./links.ts";
import { clientOf, clientsNaming, loginIn, type SshClient, sshClients } from "./place.ts";
import type { Login } from "./protocol.ts";
import type { Stream } from "./stream.ts";

/** Listing the ssh clients reads every process, so presence uses a list that may be this old. */
const CLIENTS_KEEP_MS = 10_000;
const KEY_KEEP_MS = 500;
/** Each login that a host names costs a search here. */
const MAX_LOGINS = 8;
const MAX_MARKED = 64;
/** A search changes the login's title, and never succeeds for a login from another machine. */
const pauseAfterMiss = doubling(30_000, 3_600_000);

/** A search for the client in which a login's marker appears. */
interface Search {
  pid: Promise<number | undefined>;
  /** How many searches for this login came before it. */
  earlier: number;
  at: number;
}

interface Answer {
  host: string;
  stream: Stream;
  logins: Login[];
}

export class Visits {
  private clients: SshClient[] = [];
  /** The last search for each login. */
  private readonly searches = new Map<string, Search>();
  private listedAt = Number.NEGATIVE_INFINITY;
  private lastKey = { at: 0, readAt: Number.NEGATIVE_INFINITY };

  constructor(
    private readonly links: Links,
    private readonly world: Pick<World, "table" | "terminalTimes">,
    private readonly lookedAtHere: (places: readonly Place[]) => Promise<boolean[]>,
  ) {}

  /** Selects the pane on the host, and raises the terminal here that holds the connection. */
  async focus(row: Row, host: string, undo?: Undo[]): Promise<FocusResult> {
    const somewhere = `${plain(row.surroundings.cwd ?? "an unknown folder", 200)} on ${host}`;
    const missed = (where: string, remedy: string): FocusResult => ({
      reached: "nothing",
      where,
      remedy,
    });
    const logIn = `No terminal here holds a connection to ${host}. Open one with \`ssh ${host}\`.`;
    if (!row.far) return (await this.focusByHooks(row, host)) ?? missed(somewhere, logIn);

    const stream = this.links.streamTo(host);
    const selection = await stream?.select(row.far.id);
    if (!stream || !selection)
      return missed(somewhere, `${host} does not answer. \`beckon remote\` shows its link.`);
    const where = selection.where ? `${plain(selection.where, 200)} on ${host}` : somewhere;
    const goTo = async (place: Place): Promise<FocusResult> => {
      const here = await focus(place, this.world.table, undo);
      return { ...here, where: `${where}, in ${here.where}` };
    };
    const inEditor = editorPlace(selection.logins, host, row.surroundings.cwd);
    if (inEditor) return goTo(inEditor);
    const clients = await this.listClients(0);
    for (const login of selection.logins.slice(0, MAX_LOGINS)) {
      const client = await this.clientOf(login, host, stream, clients, true);
      if (client) return goTo(client.place);
    }
    if (!selection.attach) return missed(where, "No terminal here was found to show it.");
    const there = commandLine(selection.attach);
    const attach = this.links.loginCommand(host, there);
    const command = attach ? commandLine(attach) : there;
    const remedy = `No terminal here was found to show it. Run${attach ? "" : " there"}: ${command}`;
    const result = { ...missed(where, remedy), command };
    // One of several terminals may show it, and then each click would open one more.
    const mayBeShown =
      selection.logins.some(({ address }) => address === stream.hello?.address) &&
      clientsNaming(host, clients).length > 0;
    return mayBeShown || !attach ? result : { ...result, attach };
  }

  /**
   * True for a row whose pane has the keyboard in a login whose ssh or editor is in front here.
   * Null where its host does not answer.
   */
  async lookedAt(rows: readonly Row[]): Promise<(boolean | null)[]> {
    const clients = await this.listClients(CLIENTS_KEEP_MS);
    const looks =
      clients.length > 0 ? await this.lookedAtHere(clients.map(({ place }) => place)) : [];
    const inFront = clients.filter((_, index) => looks[index]);
    if (inFront.length === 0 && !remoteEditorIsInFront()) return rows.map(() => false);
    const answers = await this.askHosts(rows);
    const isInFront = async ({ host, stream, logins }: Answer, row?: Row): Promise<boolean> => {
      const inEditor = editorPlace(logins, host, row?.surroundings.cwd);
      if (inEditor) return (await this.lookedAtHere([inEditor]))[0] === true;
      const found = logins.map((login) => this.clientOf(login, host, stream, clients));
      return (await Promise.all(found)).some((client) => client && inFront.includes(client));
    };
    return Promise.all(answers.map((answer, at) => (answer ? isInFront(answer, rows[at]) : null)));
  }

  /** True for a row if every ssh login here is behind another window, or none shows its pane. */
  async elsewhere(rows: readonly Row[]): Promise<boolean[]> {
    const { table } = this.world;
    const none = rows.map(() => false);
    const places = (await this.listClients(CLIENTS_KEEP_MS)).map(({ place }) => place);
    if (!(await new Probe(table).front().catch(() => undefined))) return none;
    const behind = await elsewhere(places, table);
    const allAreBehind = places.length > 0 && behind.every(Boolean) && !remoteEditorIsInFront();
    if (allAreBehind) return rows.map(() => true);
    // A login that is not ssh's, such as mosh's or an editor's, may show the pane.
    return (await this.askHosts(rows)).map((answer) => answer?.logins.length === 0);
  }

  /** When a key was last pressed in any ssh login here. It is asked once for each unread row. */
  lastKeyAt(): number {
    // An editor tells of no keys, so any moment may have had one.
    if (remoteEditorIsInFront()) return Date.now();
    if (performance.now() - this.lastKey.readAt < KEY_KEEP_MS) return this.lastKey.at;
    this.listClients(CLIENTS_KEEP_MS).catch(() => {});
    const times = this.clients.map(({ place }) => place.tty && this.world.terminalTimes(place.tty));
    const at = Math.max(0, ...times.map((time) => (time ? time.inputAt : 0)));
    this.lastKey = { at, readAt: performance.now() };
    return at;
  }

  /** For each row, the logins that show its pane. Undefined where its host does not answer. */
  private async askHosts(rows: readonly Row[]): Promise<(Answer | undefined)[]> {
    const answers = new Map<Row, Answer>();
    const ask = async ([host, ofHost]: [string, Row[]]): Promise<void> => {
      const stream = this.links.streamTo(host);
      const each = await stream?.whoLooks(ofHost.map(({ far }) => far?.id ?? ""));
      for (const [index, row] of ofHost.entries()) {
        const logins = each?.[index]?.slice(0, MAX_LOGINS);
        if (stream && logins) answers.set(row, { host, stream, logins });
      }
    };
    await Promise.all([...Map.groupBy(rows, ({ host }) => host ?? "")].map(ask));
    return rows.map((row) => answers.get(row));
  }

  /** With hooks alone, nothing can select a pane on the host. */
  private async focusByHooks(row: Row, host: string): Promise<FocusResult | null> {
    const env = row.surroundings.terminal?.env ?? {};
    const port = loginIn(env.SSH_CONNECTION)?.port;
    const client = await clientOf(port, host, await this.listClients(0), this.world.table);
    if (!client) return null;
    const here = await focus(client.place, this.world.table);
    const multiplexer = MULTIPLEXERS.find((candidate) => candidate.claims(env));
    if (!multiplexer || here.reached !== "pane") return here;
    const remedy = `Select its ${multiplexer.name} pane yourself: ${host} sends hooks alone.`;
    return { ...here, reached: "window", remedy };
  }

  /**
   * Where the port is hidden, a client is taken by its name only if it cannot be another login. A
   * marker decides the rest. After a miss it is written again for a click, or after a pause.
   */
  private async clientOf(
    { address, port, allAlike, sharesPort, terminal }: Login,
    host: string,
    stream: Stream,
    clients: readonly SshClient[],
    isClick = false,
  ): Promise<SshClient | undefined> {
    const { table } = this.world;
    const isSurelyOurs = allAlike && address === stream.hello?.address;
    const found = await clientOf(
      sharesPort ? undefined : port,
      isSurelyOurs ? host : null,
      clients,
      table,
    );
    if (found || !terminal) return found;
    const key = `${host} ${terminal}`;
    const withPid = (pid: number | undefined) => clients.find((client) => client.pid === pid);
    const last = this.searches.get(key);
    if (last) {
      const known = withPid(await last.pid);
      const mayRetry = isClick || performance.now() - last.at >= pauseAfterMiss(last.earlier, "");
      if (known || !mayRetry) return known;
      // Another row of this login may have begun the next search meanwhile.
      if (this.searches.get(key) === last) this.searches.delete(key);
    }
    if (this.searches.size > MAX_MARKED) this.searches.clear();
    const mark = (marker: string | null): void => stream.mark(terminal, marker);
    const search = (): Search => ({
      pid: import("./marked-login.ts")
        .then(({ markedClient }) => markedClient(clients, mark, table))
        .then((client) => client?.pid)
        .catch(() => undefined),
      earlier: last ? last.earlier + 1 : 0,
      at: performance.now(),
    });
    return withPid(await this.searches.getOrInsertComputed(key, search).pid);
  }

  private async listClients(keepMs: number): Promise<SshClient[]> {
    if (performance.now() - this.listedAt >= keepMs) {
      this.listedAt = performance.now();
      this.clients = await sshClients(this.world.table, this.links.hasPipes);
    }
    return this.clients;
  }
}
