import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { platform } from "../platform/current.ts";
import type { Platform } from "../platform/platform.ts";
import { messageOf } from "../system/errors.ts";
import { quoteSh } from "../system/quote.ts";
import { findProgram, run } from "../system/run.ts";
import { type SshRemote, socketOf } from "./hosts.ts";
import { complaintIn, sshCommand } from "./ssh.ts";

export interface Tunnel {
  /** Resolves to the cause once ssh is gone. */
  ended: Promise<string>;
  close(): void;
}

export interface TunnelPlan {
  connect: string[];
  /** Adds the forward to the open connection. */
  forward: string[] | null;
  /** Run on the host once the forward stands. */
  script: string;
  /** Relative to Beckon's folder, whose full path may be too long for a socket. */
  control: string;
}

const CONNECT_LIMIT_MS = 60_000;

/**
 * One connection. The host's `sh` reads our pipe, so when the watcher dies, however it dies, the
 * pipe closes, `sh` ends and ssh follows.
 */
export function openTunnel(
  remote: SshRemote,
  home: string,
  port: number,
  onUp: () => void,
): Tunnel {
  const plan = planTunnel(remote, port, crypto.randomUUID().slice(0, 6), platform);
  const [name = "", ...args] = plan.connect;
  const { authSocket } = remote.ssh;
  const agent = authSocket && existsSync(authSocket) ? authSocket : process.env.SSH_AUTH_SOCK;
  let child: Bun.Subprocess<"pipe", "pipe", "pipe">;
  try {
    child = Bun.spawn([findProgram(name) ?? name, ...args], {
      stdio: ["pipe", "pipe", "pipe"],
      cwd: home,
      env: { ...process.env, SSH_AUTH_SOCK: agent, SSH_ASKPASS_REQUIRE: "never" },
      // A jump host's ssh does not inherit BatchMode; with no terminal it cannot ask either.
      detached: platform.posix,
      windowsHide: true,
    });
  } catch (error) {
    return { ended: Promise.resolve(`ssh could not start: ${messageOf(error)}`), close() {} };
  }

  let cause = "";
  const close = (why: string): void => {
    cause ||= why;
    child.kill();
  };
  const limit = setTimeout(close, CONNECT_LIMIT_MS, "the host did not answer within a minute");
  const stdout = listen(child.stdout);
  const stderr = listen(child.stderr);
  const say = async (script: string, answer: string): Promise<void> => {
    await child.stdin.write(`${script}\necho ${answer}\n`);
    await child.stdin.flush();
    await stdout.hears(answer);
  };
  const shakeHands = async (): Promise<void> => {
    await say("", "beckon-connected");
    const added = plan.forward && (await run(plan.forward, { cwd: home, timeoutMs: 20_000 }));
    if (added && !added.ok)
      return close(`the host refused to forward a socket in ${remote.ssh.folder}`);
    await say(plan.script, "beckon-linked");
    clearTimeout(limit);
    if (!cause) onUp();
  };
  // A write fails only because ssh has gone, and its own words say why.
  shakeHands().catch(() => child.kill());

  const ended = child.exited.then(async () => {
    clearTimeout(limit);
    // A proxy command can outlive ssh and hold its stderr open.
    await Promise.race([stderr.done, Bun.sleep(200)]);
    rmSync(join(home, plan.control), { force: true });
    cause ||= complaintIn(stderr.text()) || "the connection closed";
    return cause;
  });
  return { ended, close: () => close("stopped") };
}

/**
 * sshd leaves a dead connection's socket behind and will not bind over it. So each connection has a
 * socket of its own, and the name that the hooks know is a link to it.
 */
export function planTunnel(
  remote: SshRemote,
  port: number,
  id: string,
  { posix }: Pick<Platform, "posix">,
): TunnelPlan {
  const known = socketOf(remote);
  const own = `${known}.${id}`;
  const route = ["-R", `${own}:127.0.0.1:${port}`];
  const script = [
    'fail() { echo "$1" >&2; exit 1; }',
    `own=${quoteSh(own)} known=${quoteSh(known)}`,
    `trap 'rm -f "$own"' EXIT`,
    `grep -qF "\${known##*/}" "\${known%/*}/endpoint.json" ||`,
    `  fail "its hooks are gone, or report to another machine"`,
    `[ -S "$own" ] || fail "sshd made no socket"`,
    `ln -sf "$own" "$known" || exit 1`,
    `for old in "$known".*; do [ "$old" = "$own" ] || rm -f "$old"; done`,
  ].join("\n");
  const control = `ssh-${id}`;
  const connect = (more: string[]): string[] => sshCommand(remote.host, remote.ssh.config, more);
  // Windows' ssh has no control sockets.
  if (!posix)
    return {
      connect: connect(["-o", "ExitOnForwardFailure=yes", ...route]),
      forward: null,
      script,
      control,
    };
  // The forwards in the user's config must stay free for their own logins. Clearing them clears -R
  // too, so ours comes afterwards.
  const socket = ["-S", control];
  return {
    connect: connect(["-o", "ClearAllForwardings=yes", "-o", "ControlMaster=yes", ...socket]),
    forward: ["ssh", "-F", "/dev/null", ...socket, "-O", "forward", ...route, "--", remote.host],
    script,
    control,
  };
}

/** Reads a stream to its end and keeps only the tail: a host may print without limit. */
function listen(stream: ReadableStream<Uint8Array>) {
  let tail = "";
  let awaited: { word: string; heard(): void } | undefined;
  const read = async (): Promise<void> => {
    for await (const chunk of stream) {
      tail += Buffer.from(chunk).toString();
      if (awaited && tail.includes(awaited.word)) awaited.heard();
      tail = tail.slice(-2000);
    }
  };
  const hears = (word: string): Promise<void> =>
    new Promise((heard) => {
      awaited = { word, heard };
      if (tail.includes(word)) heard();
    });
  return { done: read().catch(() => {}), text: (): string => tail, hears };
}
