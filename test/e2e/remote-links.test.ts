import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { newToken, saveRemote, socketOf } from "../../src/remote/hosts.ts";
import { Links } from "../../src/remote/links.ts";
import { hooksOnlyScript } from "../../src/remote/provision.ts";
import { printCommands, shellOn } from "../../src/remote/shell.ts";
import { eventually, tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";
import { freePort, SSH_PROGRAMS, startSshd } from "../support/sshd.ts";

async function linkTo(box, host = "devbox") {
  const home = join(tempFolder(), "100% mine ".repeat(12).trim());
  const remote = {
    host,
    token: newToken(),
    ssh: { folder: join(box.home, ".beckon-remote"), profiles: [], config: box.config },
  };
  await shellOn({ host, config: box.config })(hooksOnlyScript(remote));
  saveRemote(home, host, remote);
  const watcher = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("here") });
  const changes = [];
  const links = new Links({
    home,
    port: () => watcher.port,
    onHosts() {},
    log() {},
    onLink: (_, up) => changes.push(up),
  });
  links.reload();
  onTestFinished(async () => {
    await links.stop();
    watcher.stop(true);
  });
  return {
    home,
    remote,
    links,
    changes,
    reports: (detail) => eventually(() => expect(links.health().at(-1).detail).toMatch(detail)),
    through: async () =>
      (await fetch("http://localhost/", { unix: socketOf(remote), keepalive: false })).text(),
    sockets: () => fs.readdirSync(remote.ssh.folder).filter((name) => /^\w{8}\.\w{6}$/.test(name)),
  };
}

describeWith(SSH_PROGRAMS, "a tunnel for hooks alone, through a real sshd", () => {
  it("comes back after a cut that sshd has not noticed, and leaves no socket behind", async () => {
    const box = await startSshd();
    const { reports, through, changes, links, sockets, home } = await linkTo(box);
    await reports("linked");
    expect(await through()).toBe("here");
    box.wire.cut();
    await reports("down: ");
    box.wire.restore();
    await reports("linked");
    expect([await through(), changes, sockets().length]).toEqual([
      "here",
      [false, true, false, true],
      1,
    ]);
    await links.stop();
    await eventually(() =>
      expect([sockets(), fs.readdirSync(home)]).toEqual([[], ["remotes.json"]]),
    );
  });

  it("leaves alone what the user's config adds for a login", async () => {
    const port = freePort();
    const client = [
      `LocalForward 127.0.0.1:${port} 127.0.0.1:${port}`,
      "RemoteCommand exit 9",
      "RequestTTY force",
      "ControlPersist 60",
    ];
    const box = await startSshd({ client });
    box.write(".bashrc", "echo Welcome; echo careful >&2");
    await (await linkTo(box)).reports("linked");
    expect(() =>
      Bun.listen({ hostname: "127.0.0.1", port, socket: { data() {} } }).stop(true),
    ).not.toThrow();
  });

  it.each([
    ["a pipe to `sshd -i`, as into a container", "piped", []],
    ["a jump host", "devbox", ["ProxyJump direct"]],
  ])("works through %s", async (_, host, client) => {
    const { reports, through } = await linkTo(await startSshd({ client }), host);
    await reports("linked");
    expect(await through()).toBe("here");
  });

  it("says so when the host forbids the forward", async () => {
    const { reports, changes } = await linkTo(
      await startSshd({ server: ["AllowStreamLocalForwarding no"] }),
    );
    await reports("refused to forward");
    expect(changes).toEqual([false]);
  });

  it("does not claim to be up once another machine has taken the hooks over", async () => {
    const box = await startSshd();
    const first = await linkTo(box);
    await first.reports("linked");
    const second = await linkTo(box, "direct");
    await second.reports("linked");
    box.wire.cut();
    box.wire.restore();
    await first.reports("report to another machine");
    expect(await second.through()).toBe("here");
  });

  it("keeps its hosts while remotes.json is damaged, and drops one that is removed", async () => {
    const { reports, home, links, remote, changes } = await linkTo(await startSshd());
    await reports("linked");
    fs.writeFileSync(join(home, "remotes.json"), '{"remotes": [');
    links.reload();
    expect(links.health().map(({ ok }) => ok)).toEqual([false, true]);
    expect([links.hostOfToken(remote.token), links.hostOfToken(newToken())]).toEqual([
      "devbox",
      null,
    ]);
    fs.writeFileSync(join(home, "remotes.json"), '{"remotes": []}');
    links.reload();
    expect([links.hostOfToken(remote.token), links.health(), changes.at(-1)]).toEqual([
      null,
      [],
      false,
    ]);
  });

  it("carries every byte to the host unchanged", async () => {
    const box = await startSshd();
    const bytes = Uint8Array.from({ length: 5000 }, (_, index) => (index * 7 + 45) % 256);
    await shellOn({ host: "devbox", config: box.config })(`${printCommands(bytes)} >"$HOME/out"`);
    expect(new Uint8Array(fs.readFileSync(join(box.home, "out")))).toEqual(bytes);
  });
});
