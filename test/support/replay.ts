// Plays a recording into a TestWorld. Recordings hold no process table, so one is derived from their `process` lines.
import * as fs from "node:fs";
import { basename, join, sep } from "node:path";
import { SETUPS } from "../../src/agents/catalog.ts";
import { opencodePlugin } from "../../src/agents/opencode/plugin.ts";
import { piPlugin } from "../../src/agents/pi/plugin.ts";
import { PLUGIN_HELPERS } from "../../src/agents/plugins/helpers.ts";
import { CodexServer } from "./codex-server.ts";
import { underWine } from "./systems.ts";
import { TestWorld } from "./world.ts";

const FOLDER = join(import.meta.dirname, "../fixtures/recordings");
const HEADLESS_ARGUMENTS = { codex: ["exec"], droid: ["exec"], opencode: ["run"] };

export const RECORDED_AGENTS = fs.readdirSync(FOLDER).filter((name) => !name.includes("."));

export function scenariosOf(agent) {
  const all = fs.readdirSync(join(FOLDER, agent)).map((file) => basename(file, ".jsonl"));
  // Wine opens files so slowly that it plays only one recording of each agent.
  return underWine ? all.slice(0, 1) : all;
}

/**
 * `disturb` may drop, double or delay the hooks. `only` limits the kinds of line that are played, `until` their time.
 * `edit` changes each line of the files, and `rewrite` the whole recording.
 * `down` is `[from, to]`: Beckon is stopped between these times.
 * With `allHooks`, the hooks that other sources replace are played too.
 * Returns the world, and each checkpoint with its time and what Beckon showed at the end of its hold.
 */
export async function replay(
  agent,
  scenario,
  {
    disturb = (hooks) => hooks,
    only = /./,
    until = Infinity,
    down = [],
    edit,
    rewrite = (text) => text,
    settings,
    allHooks = !only.test("file"),
  } = {},
) {
  const text = rewrite(fs.readFileSync(join(FOLDER, agent, `${scenario}.jsonl`), "utf8"));
  const origin = originOf(parse(text));
  const world = new TestWorld({ now: origin, settings });
  const slug = (path) => path.replaceAll(/[^A-Za-z0-9]/g, "-");
  const digest = Bun.SHA256.hash(world.project.replaceAll("\\", "/"), "hex").slice(0, 12);
  const entries = parse(
    withHome(text, world.home)
      .replaceAll("--home-dev", `--${world.home.replace(/^\//, "").replaceAll(/[\\/:]/g, "-")}`)
      .replaceAll("-home-dev", slug(world.home))
      .replaceAll("%2Fhome%2Fdev%2F", encodeURIComponent(world.home + sep))
      .replaceAll(/wd_shop_[0-9a-f]{12}/g, `wd_shop_${digest}`),
  );
  // Kimi was recorded in a folder that was trusted beforehand.
  if (agent === "kimi") world.file(`.kimi-code/workspace-trust/wd_shop_${digest}`, {});
  const player = new Player(world, agent, scenario, entries, allHooks);
  const played = entries.filter(
    ({ kind }) => kind === "process" || (kind !== "hook" && only.test(kind)),
  );
  const hooks = only.test("hook")
    ? disturb(
        entries
          .filter(({ kind }) => kind === "hook")
          .map((hook) => ({ ...hook, job: player.jobAt(hook.t) })),
      )
    : [];
  // Its log was not recorded. It gains a line as the input box appears.
  const { t: readyAt } = entries.find(({ kind }) => kind === "truth");
  if (agent === "kimi")
    played.push({ kind: "file", t: readyAt, path: ".kimi-code/logs/kimi-code.log", data: "up" });
  const checks = entries
    .filter(({ kind }) => kind === "truth")
    .map((truth) => ({ kind: "check", t: truth.t + truth.holdsMs - 1, truth }));
  played.push(...down.map((t, index) => ({ kind: index ? "startBeckon" : "stopBeckon", t })));
  const order = new Map(entries.map(({ t, kind }, index) => [`${t} ${kind}`, index]));
  const checkpoints = [];
  for (const entry of [...played, ...hooks, ...checks].sort(
    (a, b) => a.t - b.t || order.get(`${a.t} ${a.kind}`) - order.get(`${b.t} ${b.kind}`),
  )) {
    if (entry.t > until) {
      await world.pass(origin + until - world.now);
      break;
    }
    if (edit && entry.data) entry.data = entry.data.split("\n").map(edit).join("\n");
    await world.pass(origin + entry.t - world.now);
    if (entry.kind === "check")
      checkpoints.push({
        ...entry.truth,
        at: origin + entry.truth.t,
        ...world.timeline.at(-1),
        from: origin + entry.truth.t,
        rows: world.rows,
      });
    else await player[entry.kind]?.(entry);
  }
  await world.pass(0);
  return { world, checkpoints };
}

/**
 * Moves a recording's paths to `home`. A path can lie in JSON inside JSON, so its backslashes are
 * doubled once more than those of the quote before it.
 */
function withHome(text, home) {
  return text.replaceAll(/\/home\/dev([\w./%@-]*)/g, (_, below, at) => {
    const quote = text.lastIndexOf('"', at);
    let escapes = 0;
    while (text[quote - escapes - 1] === "\\") escapes++;
    const path = home + below.replaceAll("/", sep);
    return path.replaceAll("\\", "\\".repeat(2 * (escapes + 1)));
  });
}

const parse = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Nothing is recorded before the agent stamps it, so the latest such stamp tells the clock's origin. */
function originOf(entries) {
  const stamps = /"(?:timestamp|statusUpdatedAt|refreshedAt|ts|time)":"?(\d{13}|20[\d:T.-]{21}Z)/g;
  const offsets = entries.flatMap(({ t, data, payload }) =>
    [...(data ?? JSON.stringify(payload ?? "")).matchAll(stamps)].map(
      ([, time]) => (Number(time) || Date.parse(time)) - t,
    ),
  );
  return Math.max(Date.parse("2026-12-25T00:00:00Z"), ...offsets);
}

class Player {
  plugins = new Map();
  workers = new Map();

  constructor(world, agent, scenario, entries, allHooks) {
    Object.assign(this, { world, agent, scenario, entries });
    this.jobs = entries.filter(({ kind, op }) => kind === "process" && op === "start");
    const { events, replaceable } = SETUPS.find((setup) => setup.agent === agent).hooks;
    this.installed = events?.filter((event) => allHooks || !replaceable?.events.includes(event));
    if (entries.some(({ kind }) => kind === "server")) this.codex = new CodexServer(world);
    // The server is asked about a thread, and its answers were not recorded. Its rollout says the same.
    for (const { path, data } of this.codex
      ? entries.filter((entry) => entry.data?.includes('"type":"session_meta"'))
      : []) {
      const { id, parent_thread_id, thread_source } = JSON.parse(data.split("\n")[0]).payload;
      this.codex.know(id, {
        path: join(world.home, path),
        parentThreadId: parent_thread_id,
        threadSource: thread_source,
        status: { type: "notLoaded" },
      });
    }
  }

  /** The table was polled, so a process can speak a little before its start was noted. */
  jobAt(t) {
    return (this.jobs.findLast((job) => job.t - 300 <= t) ?? this.jobs[0]).pid;
  }

  start(pid) {
    if (this.started?.has(pid)) return;
    for (const earlier of this.started ?? []) this.process({ op: "exit", pid: earlier });
    this.started = new Set(this.started).add(pid);
    const headless = this.scenario.startsWith("headless") && pid === this.jobs.at(-1).pid;
    const alone = this.agent === "codex" && !this.codex ? ["--no-daemon"] : [];
    const stated = this.jobs.find((job) => job.pid === pid).args;
    const args = stated ? stated : headless ? (HEADLESS_ARGUMENTS[this.agent] ?? ["-p"]) : alone;
    const status = this.entries.find(({ path, data }) => path?.endsWith(`/${pid}.json`) && data);
    const program = ["gemini", "copilot"].includes(this.agent)
      ? ["node", `/usr/bin/${this.agent}`]
      : [this.agent];
    this.world.spawn(
      pid,
      [...program, ...args],
      status ? { start: JSON.parse(status.data).procStart } : {},
    );
  }

  stopBeckon() {
    this.world.stop();
    Object.assign(this.world, { hook() {}, observe() {} });
  }

  startBeckon() {
    for (const method of ["hook", "observe"]) delete this.world[method];
    this.world.boot(this.world.store);
  }

  process({ op, pid }) {
    if (op === "start") return this.start(pid);
    for (const each of this.world.processes.values())
      if (each.pid === pid || each.parent === pid) this.world.kill(each.pid);
  }

  file({ t, op, path, data }) {
    this.start(this.jobAt(t));
    if (/sessions\/\d+\.json$/.test(path) && data?.includes('"jobId"'))
      this.worker(JSON.parse(data));
    const inner = Number(/inuse\.(\d+)\.lock/.exec(path)?.[1]);
    if (inner && op === "write") this.world.spawn(inner, ["copilot"], { parent: this.jobAt(t) });
    const thread = this.codex && op === "write" && /([\w-]+)\.lock$/.exec(path)?.[1];
    if (thread && this.codex.threads.get(thread)?.status.type === "notLoaded")
      this.codex.know(thread, { status: { type: "idle" } });
    // The server names a thread's terminal by a port, which was not recorded.
    const terminal = thread && this.world.processes.get(this.jobAt(t));
    if (terminal && this.codex.threads.has(thread)) {
      terminal.port = 1024 + (terminal.pid % 60_000);
      this.codex.know(thread, { port: terminal.port });
    }
    this.world.file(path, op === "delete" ? null : data, op);
  }

  /** Claude's daemon runs each job in a worker, on a terminal of its own. */
  worker({ pid, procStart, sessionId }) {
    this.workers.set(sessionId, pid);
    const host = pid + 100_000;
    this.world.spawn(host, ["claude bg-pty-host", "--bg-pty-host"], { parent: 1, tty: null });
    const fields = { parent: host, start: procStart, session: pid, tty: "/dev/pts/9" };
    this.world.spawn(pid, ["claude bg-spare", "--bg-spare"], fields);
  }

  title({ t, text }) {
    this.world.titles.set(this.jobAt(t), text);
  }

  server({ method, params }) {
    if (method === "disconnected") this.codex.die();
    else this.codex.tell(method, params);
  }

  async hook({ event, payload, job }) {
    this.start(job);
    // A hook is its agent's child, and comes no more once that is dead.
    if (!this.world.processes.has(this.codex ? CodexServer.PID : job)) return;
    if (this.agent === "opencode") return this.opencode(event, payload, job);
    if (this.agent === "pi") return this.pi(event, payload, job);
    if (this.installed.includes(event))
      this.world.hook(this.agent, event, payload, {
        pid: this.codex ? CodexServer.PID : (this.workers.get(payload.session_id) ?? job),
      });
  }

  outbox(pid) {
    const send = (event) =>
      this.world.hook(
        this.agent,
        null,
        JSON.parse(JSON.stringify({ ...event, at: this.world.now })),
        { pid },
      );
    return { send, drain: async () => {} };
  }

  async opencode(event, payload, pid) {
    if (event === "plugin.init")
      return void this.plugins.set(
        pid,
        await opencodePlugin(this.outbox(pid), PLUGIN_HELPERS)(payload),
      );
    if (!this.plugins.has(pid))
      await this.opencode("plugin.init", { directory: this.world.project }, pid);
    const hooks = this.plugins.get(pid);
    await (event.startsWith("hook.")
      ? hooks[event.slice(5)]?.(payload.input)
      : hooks.event({ event: payload }));
  }

  async pi(event, { ctx, ...payload }, job) {
    if (!this.plugins.has(ctx.pid)) {
      const handlers = {};
      if (ctx.pid !== job) this.world.spawn(ctx.pid, ["pi"], { parent: job });
      piPlugin(
        this.outbox(ctx.pid),
        PLUGIN_HELPERS,
      )({ on: (name, handler) => Object.assign(handlers, { [name]: handler }) });
      this.plugins.set(ctx.pid, handlers);
    }
    await this.plugins.get(ctx.pid)[event]?.(payload, {
      ...ctx,
      sessionManager: ctx.sessionId && {
        getSessionId: () => ctx.sessionId,
        getSessionFile: () => ctx.sessionFile,
      },
      hasPendingMessages: () => ctx.hasPendingMessages,
      getContextUsage: () => ctx.contextUsage,
    });
  }
}

/** Where nothing outside the agent can tell two states apart, or both are fair. */
const ALSO_RIGHT = {
  "codex/kill-9-working crashed": ["background", "done"], // its server carries the turn on
  "codex/kill-9-blocked crashed": ["blocked"], // its server keeps the request open
  "opencode/new-session ready": ["done"], // /new sends no event
};

export function rightAnswers(agent, scenario, state) {
  return [state, ...(ALSO_RIGHT[`${agent}/${scenario} ${state}`] ?? [])];
}
