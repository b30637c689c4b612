import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { newToken, socketOf } from "../../src/remote/hosts.ts";
import { run } from "../../src/system/run.ts";
import { ENTRY, tempFolder } from "../support/beckon.ts";
import { remoteAgent } from "../support/far-agent.ts";
import { aLaptop } from "../support/laptop.ts";
import { describeWith } from "../support/needs.ts";
import { SSH_PROGRAMS, startSshd } from "../support/sshd.ts";

const OTHER_PROCESSOR = process.arch === "x64" ? "aarch64" : "x86_64";
const OTHER_PACKAGE = `@oven/bun-linux-${process.arch === "x64" ? "aarch64" : "x64"}`;

async function aBareHost(programs = {}, env = {}) {
  const box = await startSshd({ hasBun: false });
  // This hides a Bun that the machine may have in a usual folder.
  for (const [name, script] of Object.entries({ bun: "exit 127", ...programs }))
    box.write(`.local/bin/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
  box.write(".bashrc", 'PATH="$HOME/.local/bin:$PATH"');
  const copies = () => fs.readdirSync(join(box.home, ".beckon-remote/program")).sort();
  return { box, copies, laptop: await aLaptop(box, { env }) };
}

async function seesApproval(box, laptop) {
  const agent = await remoteAgent(box, "shop");
  await agent.block();
  await laptop.shows({ shop: "blocked" });
  agent.approve();
  await laptop.shows({ shop: "working" });
}

/** An npm registry on loopback with one package, whose `bin/bun` is `script`. */
async function aRegistry(script) {
  const manifest = { name: OTHER_PACKAGE, version: Bun.version, os: ["linux"], cpu: ["mips"] };
  const files = { "package/package.json": JSON.stringify(manifest), "package/bin/bun": script };
  const tarball = await new Bun.Archive(files, { compress: "gzip" }).bytes();
  const integrity = `sha512-${Bun.CryptoHasher.hash("sha512", tarball, "base64")}`;
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch({ url }) {
      if (url.endsWith(".tgz")) return new Response(tarball);
      const dist = { tarball: `${server.url}bun.tgz`, integrity };
      return Response.json({
        name: OTHER_PACKAGE,
        versions: { [Bun.version]: { ...manifest, dist } },
      });
    },
  });
  onTestFinished(() => server.stop(true));
  return { NPM_CONFIG_REGISTRY: server.url.href, BUN_INSTALL_CACHE_DIR: tempFolder() };
}

describeWith({ ...SSH_PROGRAMS, bash: "bash" }, "what runs the far end", () => {
  it("is a copy of this Bun on a host with none, made once", async () => {
    const { box, laptop, copies } = await aBareHost();
    expect(await laptop.link()).toMatch(/and Bun \(\d+ MB\)/);
    expect(copies()).toEqual([
      expect.stringMatching(/^beckon-\w+\.js$/),
      expect.stringMatching(/^bun-/),
    ]);
    await seesApproval(box, laptop);
    const { id } = (await laptop.byName()).shop;
    const inode = () => fs.statSync(join(box.home, ".beckon-remote/program", copies()[1])).ino;
    const first = inode();
    expect(await laptop.link()).not.toContain("and Bun");
    expect(inode()).toBe(first);
    await laptop.shows({ shop: { id, state: "working" } });
  });

  it("is a Beckon that is there, and then nothing is copied", async () => {
    const { box, laptop } = await aBareHost({
      beckon: `exec '${process.execPath}' '${ENTRY}' "$@"`,
    });
    await laptop.link();
    expect(fs.existsSync(join(box.home, ".beckon-remote/program"))).toBe(false);
    await seesApproval(box, laptop);
  });

  it("is Bun's npm package for another processor, fetched by the laptop", async () => {
    const registry = await aRegistry(`#!/bin/sh\nexec '${process.execPath}' "$@"\n`);
    const { box, laptop } = await aBareHost({ uname: `echo Linux ${OTHER_PROCESSOR}` }, registry);
    expect(await laptop.link()).toContain(OTHER_PACKAGE);
    await seesApproval(box, laptop);
  });

  it.each([
    ["no Bun is made for it", { uname: "echo SunOS sparc" }, "does not run on SunOS sparc"],
    ["the copy does not run", { uname: `echo Linux ${OTHER_PROCESSOR}` }, "wrong libc"],
    ["the copy arrives damaged", { sha256sum: "cat >/dev/null; echo 0" }, "checksum is wrong"],
  ])("is nothing, with hooks alone, where %s", async (_, programs, cause) => {
    const registry = await aRegistry("#!/bin/sh\necho wrong libc >&2; exit 1\n");
    const { box, laptop } = await aBareHost(programs, registry);
    expect(await laptop.link()).toContain(cause);
    expect(fs.existsSync(join(box.home, ".beckon-remote/program"))).toBe(false);
    await (await remoteAgent(box, "shop")).block();
    await laptop.shows({ shop: { state: "blocked", hooksOnly: true } });
  });

  it("is nothing on a host that the first release set up, until the user upgrades it", async () => {
    const box = await startSshd();
    const laptop = await aLaptop(box);
    const folder = join(box.home, ".beckon-remote");
    const profiles = [{ agent: "claude", folder: join(box.home, ".claude") }];
    const remote = {
      host: "devbox",
      token: newToken(),
      ssh: { folder, profiles, config: box.config },
    };
    const endpoint = {
      url: "http://localhost",
      token: remote.token,
      pid: 0,
      socket: socketOf(remote),
    };
    const hook = fs.readFileSync(join(import.meta.dirname, "../fixtures/first-release-host/hook"));
    box.write(".beckon-remote/hook", hook, 0o700);
    box.write(".beckon-remote/endpoint.json", `${JSON.stringify(endpoint)}\n`);
    const entry = (event) => {
      const command = `/bin/sh '${folder}/hook' claude ${event} >/dev/null 2>&1 || true`;
      return [event, [{ hooks: [{ type: "command", command }] }]];
    };
    const hooks = Object.fromEntries(["UserPromptSubmit", "PermissionRequest"].map(entry));
    box.write(".claude/settings.json", JSON.stringify({ hooks }));
    await laptop.stop();
    laptop.write(".beckon/remotes.json", { remotes: [remote] });
    await laptop.start();
    await laptop.reports("linked, with hooks alone");

    const agent = await remoteAgent(box, "shop");
    await agent.block();
    await laptop.shows({ shop: { state: "blocked", hooksOnly: true } });
    expect((await laptop.run("doctor")).stdout).toContain("run `beckon remote devbox` again");
    expect((await run(["ls", folder])).stdout).not.toMatch(/run|program/);

    const install = () => laptop.run("install", "--yes", "--no-login");
    expect(await install()).toMatchObject({ code: 0, stdout: expect.stringContaining("Linked.") });
    expect((await install()).stdout).not.toContain("devbox");
    agent.approve();
    await laptop.shows({ shop: { state: "working", hooksOnly: false } });
    expect(await laptop.rows()).toHaveLength(1);
  });
});
