// The real watcher, with its engine, adapters, store and notification policy. Its clock, timers and
// process table are fake, and its files are real.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { agentNamed } from "../../src/agents/catalog.ts";
import { Clock } from "../../src/app/clock.ts";
import { Watcher } from "../../src/app/watcher.ts";
import { configSchema } from "../../src/config/schema.ts";
import { profileFolders } from "../../src/setup/profiles.ts";
import { Store } from "../../src/store/store.ts";
import { paneTextOf } from "../../src/terminals/pane-text.ts";
import { IDLE_MS } from "../../src/terminals/presence.ts";
import { tempFolder } from "./beckon.ts";

export const SHELL = 50;

export class TestWorld {
  home = tempFolder();
  project = join(this.home, "shop");
  processes = new Map();
  watches = new Set();
  /** By pid: the pane's title, and its text. */
  titles = new Map();
  screens = new Map();
  screenReadings = 0;
  /** While true, every terminal shows output, as under a spinner. */
  animated = false;
  drawn = { content: "", at: 0 };
  ttyTimes = null;
  /** The terminals that are not in raw mode. */
  inLineMode = new Set();
  log = [];
  /** Every notification, and null for each withdrawal. */
  notices = [];
  /** Each change of the rows' states or of the count. */
  timeline = [];
  /** The pids whose panes the user has in front. */
  inFront = new Set();
  /** Whether the desktop tells what is in front instead. */
  userIsKnown = false;
  /** The time of the last key or move of the pointer, where the desktop tells it. */
  inputAt = undefined;
  timers = new Set();
  gitState = async () => ({ branch: null, changes: null });
  writes = 0;

  constructor({ now = Date.parse("2026-06-01T09:00:00Z"), settings = {}, agents } = {}) {
    const config = configSchema.parse({ respectDoNotDisturb: false, sound: false, ...settings });
    Object.assign(this, { now, agents, config });
    this.spawn(SHELL, ["bash"], { parent: 1 });
    this.boot();
  }

  /** Starts the watcher, on an empty store unless one is given. */
  boot(store = new Store(":memory:", (message) => this.log.push(message))) {
    const timer = (ms, work, repeats) => {
      const entry = { at: this.now + ms, ms, work, repeats };
      this.timers.add(entry);
      return () => this.timers.delete(entry);
    };
    const clock = new Clock(() => this.now, {
      after: (ms, work) => timer(ms, work, false),
      every: (ms, work) => timer(ms, work, true),
    });
    const notifier = {
      show: async (notice) => {
        const states = this.clicked ? [this.clicked.session.state] : [];
        this.notices.push({ ...notice, at: this.now, states });
        return true;
      },
      withdraw: async () => this.notices.push(null),
    };
    this.store = store;
    this.watcher = new Watcher({
      world: { ...this.ports(), now: clock.now },
      clock,
      store,
      settings: { config: this.config, refreshInstallState: async () => {} },
      notifier,
      lookedAt: async (places) => places.map(({ pid }) => this.isLookedAt(pid)),
      elsewhere: async (places) =>
        places.map(({ pid }) => this.userIsKnown && !this.isLookedAt(pid)),
      idleMs: async () => (this.inputAt === undefined ? undefined : this.now - this.inputAt),
      gitState: (cwd) => this.gitState(cwd),
      agents: this.agents,
    });
    this.engine = this.watcher.engine;
    this.watcher.start();
    this.observe();
  }

  stop() {
    this.watcher.stop();
    this.store.flush();
    this.timers.clear();
  }

  restart(downMs = 0, meanwhile = () => {}) {
    this.stop();
    this.now += downMs;
    meanwhile();
    this.boot(this.store);
  }

  ports() {
    const table = {
      refresh: async () => {},
      get: (pid) => this.processes.get(pid),
      allExist: (pids) => pids.every((pid) => this.processes.has(pid)),
      pids: () => [...this.processes.keys()],
      all: () => [...this.processes.values()],
      argv: (pid) => this.processes.get(pid)?.argv ?? [],
      innerPids: (pid) => this.processes.get(pid)?.innerPids ?? [],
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
      profiles: (agent) => profileFolders(agent, { HOME: this.home, USERPROFILE: this.home }),
      connect: (path, events) => this.connect(path, events),
      title: async ({ pid }) => this.titles.get(pid) ?? null,
      paneNames: async (places) => places.map(() => null),
      readScreens: async (places) => {
        this.screenReadings++;
        return places.map(({ pid }) => ({
          title: this.titles.get(pid) ?? null,
          text: this.screens.has(pid) ? paneTextOf(this.screens.get(pid)) : null,
        }));
      },
      lastOutputAt: () => {
        const content = JSON.stringify([...this.titles, ...this.screens]);
        if (this.animated || content !== this.drawn.content) this.drawn = { content, at: this.now };
        return this.drawn.at;
      },
      isInLineMode: async (tty) => this.inLineMode.has(tty),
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

  /** Lets time pass, with every timer on the way. To sleep, add to `now` instead. */
  async pass(ms) {
    const end = this.now + ms;
    for (;;) {
      for (let turn = 0; turn < 40; turn++) await null;
      this.observe();
      const [next] = [...this.timers].sort((a, b) => a.at - b.at);
      if (!next || next.at > end) break;
      this.now = Math.max(this.now, next.at);
      if (next.repeats) next.at = this.now + next.ms;
      else this.timers.delete(next);
      next.work();
    }
    this.now = end;
  }

  observe() {
    this.engine.advance();
    this.snapshot = this.watcher.snapshot();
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

  /** The view that a click on the notification leads to. */
  get clicked() {
    return this.watcher.announcer.clicked(this.engine.views());
  }

  pause(paused) {
    this.watcher.announcer.setPause(paused ? { pausedUntil: null } : null);
    this.watcher.publishSoon();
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

  isLookedAt(pid) {
    return this.inFront.has(pid) && this.now - (this.inputAt ?? this.now) < IDLE_MS;
  }

  /** Arrives at a session's pane, or leaves it. */
  look(looking, session = this.row) {
    this.inFront[looking ? "add" : "delete"](session.pid);
    this.engine.look(this.engine.withId(session.id), looking);
    if (looking) this.act({ kind: "visit", at: this.now }, session);
    this.observe();
  }
}
