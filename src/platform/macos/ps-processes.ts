import type { ProcessInfo, ProcessTable } from "../../system/processes.ts";
import { run } from "../../system/run.ts";
import { copiedProcesses } from "../processes-copy.ts";
import { holderOfPort, openFiles } from "./lsof.ts";

interface Details {
  argv: string[];
  env: Record<string, string>;
  cwd: string | null;
}

const ROW = new RegExp(
  String.raw`^ *(?<pid>\d+) +(?<parent>\d+) +(?<user>-?\d+) +(?<state>\S+) +(?<tty>\S+) +` +
    String.raw`(?<start>\w{3} \w{3} +\d+ [\d:]{8} \d{4}) +(?<name>.*?) *$`,
  "gm",
);
const SECRET = /KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH/i;
// Dates in one form and zone, so that a start time stays the same; other text in UTF-8.
const PLAIN = { env: { LC_ALL: undefined, LC_TIME: "C", LC_CTYPE: "UTF-8", TZ: "UTC" } };

/**
 * One `ps` for each refresh. Arguments, variables and folder are read once for each new process of
 * the user's.
 */
export function psProcesses(): ProcessTable {
  let details = new Map<string, Details>();
  const copy = copiedProcesses(async () => {
    // Other users' processes too: Terminal's shells descend from it through root's `login`.
    const { ok, stdout } = await run(
      ["ps", "-axww", "-o", "pid=,ppid=,uid=,state=,tty=,lstart=,ucomm="],
      PLAIN,
    );
    if (!ok) return null;
    const rows = [...stdout.matchAll(ROW)].filter((row) => !row.groups?.state?.startsWith("Z"));
    const all = withSessions(rows.map(infoOf));
    const user = process.getuid?.();
    const own = all.filter((_, index) => Number(rows[index]?.groups?.user) === user);
    const fresh = await describe(own.filter((info) => !details.has(keyOf(info))));
    details = new Map(
      own.flatMap((info) => {
        const found = details.get(keyOf(info)) ?? fresh.get(info.pid);
        return found ? [[keyOf(info), found]] : [];
      }),
    );
    return all;
  });
  const detailsOf = (pid: number) => {
    const info = copy.get(pid);
    return info && details.get(keyOf(info));
  };
  return {
    ...copy,
    argv: (pid) => detailsOf(pid)?.argv ?? [],
    cwd: (pid) => detailsOf(pid)?.cwd ?? null,
    env: (pid, names) =>
      Object.fromEntries(
        Object.entries(detailsOf(pid)?.env ?? {}).filter(([name]) => names.includes(name)),
      ),
    holderOfPort,
  };
}

/** The name is part of it, since `exec` changes the arguments and keeps the pid. */
function keyOf({ pid, start, name }: ProcessInfo): string {
  return `${pid} ${start} ${name}`;
}

function infoOf(row: RegExpMatchArray): ProcessInfo {
  const { pid, parent, state, tty = "", start = "", name = "" } = row.groups ?? {};
  return {
    pid: Number(pid),
    parent: Number(parent),
    start,
    name,
    tty: tty.startsWith("tty") ? `/dev/${tty}` : null,
    session: 0,
    ...(state?.startsWith("T") ? { stopped: true } : {}),
  };
}

/**
 * macOS's `ps` prints 0 for every session, so the leader is taken to be the outermost ancestor on
 * the same device.
 */
function withSessions(all: ProcessInfo[]): ProcessInfo[] {
  const byPid = new Map(all.map((info) => [info.pid, info]));
  const leader = (info: ProcessInfo): number => {
    const parent = byPid.get(info.parent);
    return parent?.tty === info.tty ? leader(parent) : info.pid;
  };
  return all.map((info) => (info.tty ? { ...info, session: leader(info) } : info));
}

async function describe(processes: readonly ProcessInfo[]): Promise<Map<number, Details>> {
  if (processes.length === 0) return new Map();
  const pids = processes.map(({ pid }) => pid).join();
  const onTerminal = processes.flatMap(({ pid, tty }) => (tty ? pid : []));
  const [commands, withEnv, folders] = await Promise.all([
    commandLines(["-p", pids]),
    onTerminal.length > 0 ? commandLines(["-E", "-p", onTerminal.join()]) : undefined,
    openFiles(onTerminal, ["-d", "cwd"], PLAIN),
  ]);
  const detailsOf = (pid: number, command: string): Details => ({
    argv: command.split(" "),
    env: variablesOf(withEnv?.get(pid)?.slice(command.length) ?? ""),
    cwd: folders.get(pid)?.[0] ?? null,
  });
  return new Map([...commands].map(([pid, command]) => [pid, detailsOf(pid, command)]));
}

async function commandLines(choice: string[]): Promise<Map<number, string>> {
  const { stdout } = await run(["ps", "-ww", "-o", "pid=,args=", ...choice], PLAIN);
  return new Map(
    [...stdout.matchAll(/^ *(\d+) (.*)$/gm)].map(([, pid, command = ""]) => [Number(pid), command]),
  );
}

/**
 * `ps` joins the variables with spaces, so a value runs to the next name. Secrets are not kept, not
 * even in memory.
 */
function variablesOf(joined: string): Record<string, string> {
  const pairs = joined
    .split(/ (?=[A-Za-z_]\w*=)/)
    .map((pair) => [pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)] as const);
  // The copy lets go of the listing, which a slice of it would keep alive.
  return JSON.parse(
    JSON.stringify(Object.fromEntries(pairs.filter(([name]) => name && !SECRET.test(name)))),
  );
}
