import { describe, expect, it } from "vitest";
import { clientOf, loginDestination, loginIn, sshClients } from "../../src/remote/place.ts";
import { sshCommand } from "../../src/remote/ssh.ts";

const env = { SSH_CONNECTION: "192.0.2.1 50022 192.0.2.2 22" };

/** Processes as [command line, { port, tty }], with pids from 1. */
function tableOf(...processes) {
  const all = processes.map(([line, more], index) => {
    const argv = line.split(" ");
    return { pid: index + 1, name: argv[0], argv, tty: `/dev/pts/${index + 1}`, ...more };
  });
  return {
    refresh: async () => {},
    pids: () => all.map(({ pid }) => pid),
    get: (pid) => all[pid - 1],
    argv: (pid) => all[pid - 1].argv,
    cwd: () => "/home/dev",
    env: (pid) => ({ TMUX_PANE: `%${pid}` }),
    holderOfPort: async (port, pids) => pids.find((pid) => all[pid - 1].port === port) ?? null,
  };
}

async function remotePlace(host, { SSH_CONNECTION }, table) {
  const port = loginIn(SSH_CONNECTION)?.port;
  return (await clientOf(port, host, await sshClients(table), table))?.place ?? null;
}

describe("the local place of a remote session", () => {
  it("is the client that holds its connection, under any name for the host", async () => {
    const table = tableOf(["ssh devbox"], ["ssh 192.0.2.2", { port: 50022 }]);
    expect(await remotePlace("devbox", env, table)).toEqual({
      pid: 2,
      tty: "/dev/pts/2",
      cwd: "/home/dev",
      env: { TMUX_PANE: "%2" },
    });
  });

  it("is the only login to that host where the port tells nothing", async () => {
    const tunnel = sshCommand("devbox", undefined, []).join(" ");
    const table = tableOf(
      [tunnel, { port: 50022 }],
      ["ssh devbox", { tty: null }],
      ["ssh other"],
      ["ssh -p 22 me@devbox"],
    );
    expect((await remotePlace("dev@devbox", env, table)).pid).toBe(4);
    expect((await remotePlace("devbox", { SSH_CONNECTION: "nonsense" }, table)).pid).toBe(4);
  });

  it("is not guessed between two logins", async () => {
    expect(
      await remotePlace("devbox", env, tableOf(["ssh devbox"], ["ssh ssh://devbox:22"])),
    ).toBeNull();
  });
});

it.each([
  ["ssh -i key -oPort=2 -vp 22 devbox", "devbox"],
  ["ssh -J devbox other", "other"],
  ["ssh devbox -t tmux attach -f", "devbox"],
  ["ssh -ltom devbox git-upload-pack repo", null],
  ["ssh -NL 80:localhost:80 devbox", null],
  ["ssh -W [other]:22 devbox", null],
  ["ssh -s -- devbox sftp", null],
])("reads `%s` as a login to %s", (line, destination) => {
  expect(loginDestination(line.split(" "))).toBe(destination);
});
