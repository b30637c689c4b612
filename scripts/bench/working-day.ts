// A working day's desktop: twenty sessions in tmux, three of them blocked, a terminal in front, a
// user who moves the mouse, and many other processes.
import * as fs from "node:fs";
import { join } from "node:path";
import { selfCommand } from "../../src/system/self.ts";
import { type Desktop, startDesktop, until } from "../../test/support/desktop.ts";
import { cpuMs, type Figure, Home } from "./harness.ts";
import { claudeStandIn, type StandIn, standInProgram } from "./sessions.ts";

const MINUTE_MS = 60_000;
const SETTLE_MS = 15_000;
const TOOL_MS = 1000;

interface Minute {
  percent: number;
  programs: number;
  bytes: number;
}

export async function workingDay(): Promise<Figure[]> {
  await using stack = new AsyncDisposableStack();
  const desktop = await startDesktop({ panel: true });
  stack.defer(desktop.stop);
  // The counter lies in memory, so that it adds nothing to the bytes written.
  const counter = join(fs.mkdtempSync("/dev/shm/beckon-bench-"), "programs");
  stack.defer(() => fs.rmSync(join(counter, ".."), { recursive: true }));
  fs.writeFileSync(counter, "");
  const home = new Home(desktop.env);
  const { tmux, sessions } = await twentyInTmux(home);
  await showTmux(tmux, (attach) => desktop.launch(["xterm", "-e", ...attach]));
  stack.defer(() => void tmux("kill-server"));
  await startOthers(desktop, 500);

  // A reminder is recorded like any notification, and would fall into a minute meant to have none.
  home.write(".beckon/config.json", { reminder: "0s" });
  home.time([...selfCommand(), "install", "claude", "--yes", "--no-login"]);
  home.env.BUN_OPTIONS = `--preload=${join(import.meta.dirname, "count-programs.ts")}`;
  home.env.BENCH_PROGRAM_COUNTER = counter;
  await home.start();
  const movePointer = () =>
    desktop.run("xdotool", "mousemove", "9", "99", "mousemove", "11", "101");
  const stirring = setInterval(movePointer, 10_000);
  stack.defer(() => clearInterval(stirring));
  await movePointer();
  const counts = (number: number) =>
    until(async () => (await home.snapshot()).attention === number, `a count of ${number}`);
  const minute = () => measureMinute(home.pid, counter);

  await counts(3);
  const idle = await minute();
  const calling = setInterval(toolCaller(sessions.slice(3, 9)), 500);
  const busy = await minute().finally(() => clearInterval(calling));
  tmux("select-window", "-t", ":1");
  await counts(2);
  const looking = await minute();
  await startOthers(desktop, 4500);
  const crowded = await minute();
  await counts(2);

  const cpu = (name: string, { percent }: Minute, most: number): Figure => ({
    name,
    unit: "% of a core",
    value: percent,
    most,
  });
  const unchanged = [idle, looking, crowded];
  return [
    cpu(
      "CPU with children: 20 sessions in tmux, 3 blocked, a terminal in front, 500 other processes",
      idle,
      0.4,
    ),
    cpu("  with six agents making a tool call every 3 s", busy, 1),
    cpu("  while looking at a blocked pane", looking, 0.5),
    cpu("  while looking, among 5,000 processes", crowded, 0.5),
    {
      name: "Programs started while nothing changes",
      unit: "a minute",
      value: Math.max(...unchanged.map(({ programs }) => programs)),
      most: 6,
    },
    {
      name: "Bytes written while nothing changes",
      unit: "a minute",
      value: Math.max(...unchanged.map(({ bytes }) => bytes)),
      // One page: while an agent waits, the time is marked each minute, in case of a power cut.
      most: 4100,
    },
  ];
}

/** Window 0 has a shell and is in front. Three agents wait, six work and eleven have finished. */
export async function twentyInTmux(home: Home) {
  const tmux = await aTmux(home, "tmux");
  const sessions: StandIn[] = [];
  for (let index = 0; index < 20; index++) {
    const shell = tmux(
      "new-window",
      "-dP",
      "-F",
      "#{pane_pid}",
      "sh",
      "-c",
      '"$0"; exit',
      standInProgram(home),
    );
    const child = () => Number(fs.readFileSync(`/proc/${shell}/task/${shell}/children`, "utf8"));
    await until(() => child() > 0, "an agent");
    const status = index < 3 ? "waiting" : index < 9 ? "busy" : "idle";
    sessions.push(claudeStandIn(home, `day${index}`, status, child()));
  }
  return { tmux, sessions };
}

type Tmux = ((...words: string[]) => string) & { command: string[] };

/** A server with one shell. */
export async function aTmux(home: Home, name: string): Promise<Tmux> {
  const command = ["tmux", "-u", "-f", "/dev/null", "-S", join(home.path, name)];
  const tmux = (...words: string[]): string =>
    `${Bun.spawnSync([...command, ...words], { env: home.env }).stdout}`.trim();
  // In the foreground the server stays below BECKON_PROCESS_ROOT.
  home.spawn([...command, "-D"]);
  await until(() => fs.existsSync(join(home.path, name)), "tmux");
  tmux("new-session", "-d", "sh");
  return Object.assign(tmux, { command });
}

export async function showTmux(tmux: Tmux, open: (attach: string[]) => unknown): Promise<void> {
  open([...tmux.command, "attach"]);
  await until(() => tmux("list-clients") !== "", "the terminal");
}

/** Of a minute, after a pause. */
export async function percentOfCore(pid: number): Promise<number> {
  await Bun.sleep(SETTLE_MS);
  const before = cpuMs(pid);
  await Bun.sleep(MINUTE_MS);
  return (100 * (cpuMs(pid) - before)) / MINUTE_MS;
}

/** They end with the desktop. */
async function startOthers(desktop: Desktop, count: number): Promise<void> {
  const { pid } = desktop.launch([
    "sh",
    "-c",
    `for _ in $(seq ${count}); do sleep 900 & done; wait`,
  ]);
  const started = () => fs.readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ");
  await until(() => started().length > count, `${count} processes`, 3 * MINUTE_MS);
}

/** Each call makes one agent, in turn, use a tool. Claude is given no hook for that. */
function toolCaller(agents: readonly StandIn[]): () => Promise<void> {
  let calls = 0;
  return async () => {
    const { transcript } = agents[calls % agents.length] as StandIn;
    const id = `call${calls++}`;
    const write = (type: string, block: object): void => {
      const line = { type, timestamp: new Date().toISOString(), message: { content: [block] } };
      fs.appendFileSync(transcript, `${JSON.stringify(line)}\n`);
    };
    write("assistant", { type: "tool_use", id, name: "Bash", input: { command: "make" } });
    await Bun.sleep(TOOL_MS);
    write("user", { type: "tool_result", tool_use_id: id, content: "x".repeat(2000) });
  };
}

async function measureMinute(pid: number, counter: string): Promise<Minute> {
  const totals = () => ({
    cpu: cpuMs(pid),
    programs: fs.statSync(counter).size,
    bytes: Number(/^write_bytes: (\d+)/m.exec(fs.readFileSync(`/proc/${pid}/io`, "utf8"))?.[1]),
  });
  await Bun.sleep(SETTLE_MS);
  const before = totals();
  await Bun.sleep(MINUTE_MS);
  const after = totals();
  return {
    percent: (100 * (after.cpu - before.cpu)) / MINUTE_MS,
    programs: after.programs - before.programs,
    bytes: after.bytes - before.bytes,
  };
}
