// The real engine, adapters and notification policy on a fake clock and process table, with real files.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { agentNamed } from "../../src/agents/catalog.ts";
import { configSchema } from "../../src/config/schema.ts";
import { Engine } from "../../src/engine/engine.ts";
import { decide } from "../../src/notify/policy.ts";
import { noticeOf } from "../../src/notify/wording.ts";
import { snapshotOf } from "../../src/sessions/view.ts";
import { profileFolders } from "../../src/setup/profiles.ts";
import { tempFolder } from "./beckon.ts";

export const SHELL = 50;

export class TestWorld {
  home = tempFolder();
  project = join(this.home, "shop");
  processes = new Map();
  watches = new Set();
  titles = new Map();
  ttyTimes = null;
  log = [];
  /** Every notification, and null for each withdrawal. */
  notices = [];
  /** Each change of the rows' states or of the count. */
  timeline = [];
  paused = false;
  writes = 0;

  constructor({ now = Date.parse("2026-06-01T09:00:00Z"), settings = {}, agents } = {}) {
    Object.assign(this, { now, agents, config: configSchema.parse(settings) });
    this.spawn(SHELL, ["bash"], { parent: 1 });
    this.boot([]);
  }

  /** Starts the engine, as Beckon does with its stored rows. */
  boot(rows, told = {}) {
    const listener = { changed() {}, removed() {} };
    this.engine = new Engine(this.ports(), this.config, listener, this.agents);
    this.memory = { startedAt: this.now, told, gathering: null, onScreen: [] };
    this.engine.start(rows);
    this.ticks = 0;
    this.tickAt = this.now + 500;
    this.observe();
  }

  restart(downMs = 0, meanwhile = () => {}) {
    const rows = JSON.parse(JSON.stringify([...this.engine.rows]));
    this.engine.stop();
    this.now += downMs;
    meanwhile();
    this.boot(rows, this.memory.told);
  }

  ports() {
    const table = {
      refresh: async () => {},
      get: (pid) => this.processes.get(pid),
      allExist: (pids) => pids.every((pid) => this.processes.has(pid)),
      pids: () => [...this.processes.keys()],
      all: () => [...this.processes.values()],
      argv: (pid) => this.processes.get(pid)?.argv ?? [],
      cwd: (pid) => this.processes.get(pid)?.cwd ?? null,
      env: (pid) => this.processes.get(pid)?.env ?? {},
      holderOfPort: async (port, among) =>
        among.find((pid) => this.processes.get(pid)?.port === port) ?? null,
    };
    const watch = (path, onChange) => {
      const entry = { path, onChange };
      this.watches.add(entry);
      return { close: () => this.watches.delete(entry) };
    };
    const poll = (all) => {
      for (const entry of all ? [...this.watches] : []) entry.onChange();
    };
    return {
      now: () => this.now,
      table,
      root: null,
      files: { watch, poll, refused: () => 0 },
      profiles: (agent) => profileFolders(agent, { HOME: this.home }),
      connect: (path, events) => this.connect(path, events),
      title: async ({ pid }) => this.titles.get(pid) ?? null,
      terminalTimes: () => this.ttyTimes,
      log: (message) => this.log.push(message),
    };
  }

  spawn(pid, argv, fields = {}) {
    const name = argv[0].split("/").at(-1);
    const info = {
      pid,
      parent: SHELL,
      start: `${pid}0`,
      name,
      tty: "/dev/pts/1",
      session: SHELL,
      argv,
      cwd: this.project,
      ...fields,
    };
    this.processes.set(pid, info);
    return info;
  }

  kill(pid) {
    this.processes.delete(pid);
  }

  /** Changes a file under the home folder, and sends its event. Null deletes it. */
  file(path, content, op = "write") {
    const full = join(this.home, path);
    fs.mkdirSync(dirname(full), { recursive: true });
    const text = typeof content === "string" ? content : JSON.stringify(content);
    if (op === "append") fs.appendFileSync(full, `${text}\n`);
    else if (content === null) fs.rmSync(full, { force: true });
    else {
      fs.writeFileSync(`${full}.new`, path.endsWith(".jsonl") ? `${text}\n` : text);
      fs.renameSync(`${full}.new`, full);
    }
    // Two writes can share a time, which the fake clock would otherwise make common.
    if (content !== null)
      fs.utimesSync(full, this.now / 1000, (this.now + ++this.writes / 1000) / 1000);
    for (const entry of [...this.watches])
      if (entry.path === full || entry.path === dirname(full)) entry.onChange();
    this.observe();
    return full;
  }

  hook(agent, event, payload, { pid = null, env = {}, host = null } = {}) {
    const request = { event, payload, pid, env, host };
    if (agent === "custom") this.engine.report(request);
    else this.engine.hook(agentNamed(agent), request);
    this.observe();
  }

  /** Lets time pass, with every tick and deadline on the way. */
  async pass(ms) {
    const end = this.now + ms;
    for (;;) {
      for (let turn = 0; turn < 40; turn++) await null;
      this.observe();
      const next = Math.max(this.now, Math.min(this.tickAt, this.engine.dueAt, this.askAgainAt));
      if (next > end) break;
      this.now = next;
      if (this.now < this.tickAt) continue;
      this.tickAt += 500;
      this.engine.tick();
      if (++this.ticks % 10 === 0) this.engine.discover();
      if (this.ticks % 30 === 0) this.engine.reread();
    }
    this.now = end;
  }

  observe() {
    this.engine.advance();
    const views = this.engine.views();
    const { memory, show, askAgainAt } = decide(
      this.memory,
      views,
      this.config,
      this.paused,
      this.now,
    );
    Object.assign(this, { memory, askAgainAt, snapshot: snapshotOf(views, null) });
    if (show)
      this.notices.push(
        show.length > 0
          ? { ...noticeOf(show, this.now), at: this.now, states: show.map(({ state }) => state) }
          : null,
      );
    const live = this.rows.filter(({ state, parent }) => state !== "exited" && !parent);
    const said = live.map(({ state }) => state).join(" + ") || "gone";
    const last = this.timeline.at(-1);
    const { attention } = this.snapshot;
    if (said !== last?.said || attention !== last.attention)
      this.timeline.push({ at: this.now, said, attention });
  }

  get rows() {
    return this.snapshot.sessions;
  }

  get row() {
    if (this.rows.length !== 1)
      throw new Error(
        `expected one row, and found ${JSON.stringify(this.rows.map(({ state }) => state))}`,
      );
    return this.rows[0];
  }

  get titlesShown() {
    return this.notices.flatMap((notice) => notice?.title ?? []);
  }

  act(action, session = this.row) {
    this.engine.act(
      this.engine.withId(session.id),
      typeof action === "string" ? { kind: action } : action,
    );
    this.observe();
  }

  look(looking, session = this.row) {
    this.engine.look(this.engine.withId(session.id), looking);
    this.observe();
  }
}
