// A real sshd on loopback, with throwaway keys and a throwaway home. All of it ends with the test.
import * as fs from "node:fs";
import * as net from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { run } from "../../src/system/run.ts";
import { eventually, tempFolder } from "./beckon.ts";

// A user's PATH often lacks sbin.
process.env.PATH += ":/usr/sbin";
export const SSH_PROGRAMS = {
  sshd: "openssh-server",
  ssh: "openssh-client",
  "ssh-keygen": "openssh-client",
  curl: "curl",
};

export function freePort() {
  const server = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  const { port } = server;
  server.stop(true);
  return port;
}

/** The config names it three times: `devbox` through a wire that can be cut, `direct`, and `piped` as for a container. */
export async function startSshd({ server = [], client = [], env = [], hasBun = true } = {}) {
  const folder = tempFolder();
  const at = (name) => join(folder, name);
  const home = at("the home");
  fs.mkdirSync(join(home, ".local/bin"), { recursive: true });
  // A host with Bun of its own spares each test the copy of one.
  if (hasBun) fs.symlinkSync(process.execPath, join(home, ".local/bin/bun"));
  for (const key of ["host", "user"])
    await run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", at(key)], {
      timeoutMs: 20_000,
    });
  const port = freePort();
  const settings = [
    ...server,
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${at("host")}`,
    `AuthorizedKeysFile ${at("user.pub")}`,
    `SetEnv "HOME=${home}" BECKON_PROCESS_ROOT=${process.pid} ${env.join(" ")}`,
    ...[
      "PidFile none",
      "StrictModes no",
      "UsePAM no",
      "PermitUserRC no",
      "PrintLastLog no",
      "AuthenticationMethods publickey",
    ],
  ];
  fs.writeFileSync(at("sshd_config"), `${settings.join("\n")}\n`);
  // As root, sshd wants /run/sshd. It gets one in a mount namespace, so the machine stays as it is.
  const sshd = `${Bun.which("sshd", { PATH: process.env.PATH })} -f ${at("sshd_config")}`;
  const needsRun =
    process.platform === "linux" && process.getuid() === 0 && !fs.existsSync("/run/sshd");
  const start = needsRun
    ? `unshare -m sh -c 'mount -t tmpfs none /run && mkdir -m 755 /run/sshd && exec ${sshd} "$@"' sh`
    : sshd;
  fs.writeFileSync(at("sshd"), `exec ${start} "$@"\n`);
  const daemon = Bun.spawn(["sh", at("sshd"), "-D", "-E", at("log")], { env: process.env });
  onTestFinished(async () => {
    daemon.kill();
    await daemon.exited;
  });
  await eventually(() => {
    const log = fs.readFileSync(at("log"), "utf8");
    if (!log.includes("Server listening")) throw new Error(`sshd is not up: ${log}`);
  });

  const wire = await startWire(port);
  fs.writeFileSync(at("known_hosts"), `box ${fs.readFileSync(at("host.pub"))}`);
  const hosts = [
    ...["Host devbox", ...client, `Port ${wire.port}`],
    ...["Host direct", `Port ${port}`],
    ...["Host piped", `ProxyCommand sh ${at("sshd")} -i`],
    ...[
      "Host *",
      "HostName 127.0.0.1",
      "HostKeyAlias box",
      `UserKnownHostsFile ${at("known_hosts")}`,
      "UpdateHostKeys no",
    ],
    ...[`IdentityFile ${at("user")}`, "IdentitiesOnly yes", "IdentityAgent none"],
  ];
  fs.writeFileSync(at("config"), `${hosts.join("\n")}\n`);

  const write = (path, content, mode = 0o644) => {
    fs.mkdirSync(join(home, path, ".."), { recursive: true });
    fs.writeFileSync(join(home, path), content, { mode });
    return join(home, path);
  };
  return {
    home,
    config: at("config"),
    wire,
    write,
    read: (path) => fs.readFileSync(join(home, path), "utf8"),
  };
}

async function startWire(port) {
  const pairs = new Set();
  let down = false;
  let bytesLeft = Number.POSITIVE_INFINITY;
  let connectionsLeft = Number.POSITIVE_INFINITY;
  const server = net.createServer((near) => {
    if (down || connectionsLeft-- <= 0) return near.destroy();
    const pair = { near, far: net.connect(port, "127.0.0.1") };
    pairs.add(pair);
    for (const socket of [near, pair.far]) socket.on("error", () => {});
    near.pipe(pair.far).pipe(near);
    near.on("data", ({ length }) => {
      bytesLeft -= length;
      if (bytesLeft < 0) near.destroy();
    });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    for (const { near, far } of pairs) for (const socket of [near, far]) socket.destroy();
    server.close();
  });
  return {
    port: server.address().port,
    /** Only the client learns of it, as when a laptop changes networks: sshd goes on holding its socket. */
    cut() {
      down = true;
      for (const { near, far } of pairs) {
        near.unpipe(far);
        near.destroy();
      }
    },
    /** Lets only so much more through. */
    cutAfter({ bytes = bytesLeft, connections = connectionsLeft }) {
      [bytesLeft, connectionsLeft] = [bytes, connections];
    },
    restore() {
      down = false;
      bytesLeft = connectionsLeft = Number.POSITIVE_INFINITY;
    },
  };
}
