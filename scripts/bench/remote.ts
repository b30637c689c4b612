// Ten hosts behind real sshd processes, which ssh starts through pipes.
import * as fs from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { platform } from "../../src/platform/current.ts";
import { lineOf } from "../../src/remote/protocol.ts";
import { selfCommand } from "../../src/system/self.ts";
import { cpuMs, type Figure, Home, memoryMb } from "./harness.ts";
import { turns } from "./traffic.ts";

const HOSTS = 10;
const SESSIONS = 20;
/** Each session has an event this often. */
const EVENT_MS = 3000;
const MEASURE_MS = 60_000;

type Post = (session: number, round: number) => Promise<unknown>;

export async function remote(): Promise<Figure[]> {
  const local = await new Home().start("--no-tray");
  const laptop = await new Home().start("--no-tray");
  const hosts = Array.from({ length: HOSTS }, () => new Home());
  const config = sshConfig(laptop, hosts);
  for (const index of hosts.keys())
    laptop.time([
      ...selfCommand(),
      "remote",
      `host${index}`,
      "claude",
      "--yes",
      "--ssh-config",
      config,
    ]);
  const folders = hosts.map(({ path }) => join(path, ".beckon-remote"));

  const all = turns(HOSTS * SESSIONS);
  const hookAt = (session: number, round: number) => all(round * HOSTS * SESSIONS + session);
  const postHere: Post = (session, round) => {
    const { event, payload } = hookAt(session, round);
    return local.request(`/hooks/claude/${event}`, payload);
  };
  const postThere: Post = (session, round) => {
    const { event, payload } = hookAt(session, round);
    const { token, socket } = JSON.parse(read(folders[session % HOSTS], "endpoint.json"));
    const init = { method: "POST", body: JSON.stringify(payload), unix: socket };
    const headers = { authorization: `Bearer ${token}` };
    return fetch(`http://localhost/hooks/claude/${event}`, { ...init, headers });
  };

  const table = platform.processes();
  const clients = table.all().filter(({ parent, name }) => parent === laptop.pid && name === "ssh");
  const cpuOf = (pids: number[]): number => pids.reduce((sum, pid) => sum + cpuMs(pid), 0);
  /** Both run at once, so that a busy moment hits both. */
  const shares = async (work: () => Promise<unknown>) => {
    const now = () => [cpuOf([laptop.pid, ...clients.map(({ pid }) => pid)]), cpuOf([local.pid])];
    const [before, began] = [now(), performance.now()];
    await work();
    const [value = 0, baseline] = now().map(
      (ms, at) => (100 * (ms - (before[at] ?? 0))) / (performance.now() - began),
    );
    return { unit: "% of a core", value, baseline, most: 2 };
  };
  await drive([postHere, postThere], 0, 7);
  const busy = await shares(() => drive([postHere, postThere], 7, MEASURE_MS / EVENT_MS));
  const shown = (await laptop.snapshot()).sessions.filter(({ state }) => state !== "unknown");
  if (shown.length !== HOSTS * SESSIONS || clients.length !== HOSTS)
    throw new Error(`${shown.length} sessions came over ${clients.length} links`);
  await Bun.sleep(15_000);
  const idleBytes = bytesSentIn(MEASURE_MS, folders[0] ?? "");
  const idle = await shares(() => idleBytes);

  const engine = Number(read(folders[0], "pid"));
  const relay = table
    .pids()
    .find((pid) => table.argv(pid).slice(-2).join() === `link,${folders[0]}`);
  const program = join(folders[0] ?? "", "program");
  const programBytes = fs.readdirSync(program).map((name) => Bun.file(join(program, name)).size);
  const sizeMb = (bytes: number): number => bytes / 2 ** 20;
  return [
    { name: "CPU with ssh, 10 hosts of 20 busy sessions, against 200 local ones", ...busy },
    { name: "The same, idle", ...idle },
    {
      name: "An idle link, beyond ssh's own",
      unit: "bytes/min",
      value: await idleBytes,
      most: 1000,
    },
    { name: "Far end's engine, RSS", unit: "MB", value: memoryMb(engine) },
    { name: "The part that is not Bun's file", unit: "MB", value: memoryMb(engine, "RssAnon") },
    {
      name: "Far end's relay, besides Bun's file",
      unit: "MB",
      value: memoryMb(relay ?? 0, "RssAnon"),
    },
    { name: "Copy of the program", unit: "MB", value: sizeMb(Math.max(...programBytes)) },
    { name: "Copy of Bun", unit: "MB", value: sizeMb(Bun.file(process.execPath).size) },
  ];
}

/** Gives every session one event in each round, evenly spread. */
async function drive(posts: Post[], firstRound: number, rounds: number): Promise<void> {
  const sessions = HOSTS * SESSIONS;
  const began = performance.now();
  for (let step = 0; step < rounds * sessions; step++) {
    await Bun.sleep(Math.max(0, began + (step * EVENT_MS) / sessions - performance.now()));
    const round = firstRound + Math.floor(step / sessions);
    await Promise.all(posts.map((post) => post(step % sessions, round)));
  }
}

/** What the far end sends to one more laptop, once it has listed its rows. */
async function bytesSentIn(ms: number, folder: string): Promise<number> {
  const socket = connect(join(folder, "link.sock")).resume();
  const settings = { showText: false, showTitles: false, readScreen: true, programs: [] };
  socket.write(lineOf({ type: "watch", settings }));
  await Bun.sleep(1000);
  const listed = socket.bytesRead;
  await Bun.sleep(ms);
  const bytes = socket.bytesRead - listed;
  socket.destroy();
  return bytes;
}

/** Each host has a home of its own, with a Bun in it. Its engine ends when that is removed. */
function sshConfig(laptop: Home, hosts: readonly Home[]): string {
  const at = (name: string): string => join(laptop.path, name);
  for (const key of ["host", "user"])
    laptop.time(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", at(key)]);
  laptop.write("known_hosts", `box ${read(laptop.path, "host.pub")}`);
  const entries = hosts.map((host, index) => {
    fs.mkdirSync(join(host.path, ".local/bin"), { recursive: true });
    fs.symlinkSync(process.execPath, join(host.path, ".local/bin/bun"));
    const settings = host.write(
      "sshd_config",
      `HostKey ${at("host")}\nAuthorizedKeysFile ${at("user.pub")}\nStrictModes no\nUsePAM no
SetEnv HOME=${host.path} BECKON_PROCESS_ROOT=${process.pid}\nPermitUserRC no\n`,
    );
    const sshd = `/usr/sbin/sshd -i -f ${settings}`;
    const withRun = `unshare -m sh -c 'mount -t tmpfs none /run && mkdir /run/sshd && exec ${sshd}'`;
    const needsRun = process.getuid?.() === 0 && !fs.existsSync("/run/sshd");
    return `Host host${index}\nProxyCommand ${needsRun ? withRun : sshd}`;
  });
  const common = `Host *\nHostKeyAlias box\nUserKnownHostsFile ${at("known_hosts")}
IdentityFile ${at("user")}\nIdentitiesOnly yes\nIdentityAgent none\nUpdateHostKeys no\n`;
  return laptop.write("ssh_config", [...entries, common].join("\n"));
}

function read(folder: string | undefined, name: string): string {
  return fs.readFileSync(join(folder ?? "", name), "utf8");
}
