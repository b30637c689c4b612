import { rmSync } from "node:fs";
import { join } from "node:path";
import { platform } from "../platform/current.ts";
import type { Platform } from "../platform/platform.ts";
import { quoteSh } from "../system/quote.ts";
import { run } from "../system/run.ts";
import { type Connection, connect, FLOODED, tailOf } from "./connection.ts";
import { type SshRemote, socketOf } from "./hosts.ts";
import { sshCommand } from "./ssh.ts";

export interface TunnelPlan {
  connect: string[];
  /** Adds the forward to the open connection. */
  forward: string[] | null;
  /** Run on the host once the forward stands. */
  script: string;
  /** Relative to Beckon's folder, whose full path may be too long for a socket. */
  control: string;
}

/** For a host with hooks alone: a socket there that leads to the watcher's port. */
export function openTunnel(
  remote: SshRemote,
  home: string,
  port: number,
  onUp: () => void,
): Connection {
  const plan = planTunnel(remote, port, crypto.randomUUID().slice(0, 6), platform);
  const { ended, close } = connect({ command: plan.connect }, remote, home, async (pipes) => {
    const output = tailOf(pipes.output, () => pipes.close(FLOODED));
    const say = (script: string, answer: string): Promise<void> => {
      pipes.write(`${script}\necho ${answer}\n`);
      return output.hears(answer);
    };
    await say("", "beckon-connected");
    const added = plan.forward && (await run(plan.forward, { cwd: home, timeoutMs: 20_000 }));
    if (added && !added.ok)
      return pipes.close(`the host refused to forward a socket in ${remote.ssh.folder}`);
    await say(plan.script, "beckon-linked");
    pipes.expect(null);
    onUp();
  });
  return { ended: ended.finally(() => rmSync(join(home, plan.control), { force: true })), close };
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
  const command = (more: string[]): string[] => sshCommand(remote.host, remote.ssh.config, more);
  // Windows' ssh has no control sockets.
  if (!posix)
    return {
      connect: command(["-o", "ExitOnForwardFailure=yes", ...route]),
      forward: null,
      script,
      control,
    };
  // The forwards in the user's config must stay free for their own logins. Clearing them clears -R
  // too, so ours comes afterwards.
  const socket = ["-S", control];
  return {
    connect: command(["-o", "ClearAllForwardings=yes", "-o", "ControlMaster=yes", ...socket]),
    forward: ["ssh", "-F", "/dev/null", ...socket, "-O", "forward", ...route, "--", remote.host],
    script,
    control,
  };
}
