import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Beckon, eventually } from "../support/beckon.ts";
import { remoteAgent } from "../support/far-agent.ts";
import { aLaptop, enginePid, isRunning } from "../support/laptop.ts";
import { describeWith } from "../support/needs.ts";
import { SSH_PROGRAMS, startSshd } from "../support/sshd.ts";

const SETTINGS = ".claude/settings.json";
const listing = (box, folder) => fs.readdirSync(join(box.home, folder)).sort();

/** A linked host whose program is not the one that this Beckon would copy. */
async function withOlderEngine() {
  const box = await startSshd();
  const laptop = await aLaptop(box);
  await laptop.link();
  const [name] = listing(box, ".beckon-remote/program");
  const at = (file) => join(box.home, ".beckon-remote/program", file);
  fs.renameSync(at(name), at("beckon-older.js"));
  const launcher = box.read(".beckon-remote/run").replace(name, "beckon-older.js");
  box.write(".beckon-remote/run", launcher);
  return { box, laptop, launcher };
}

describeWith({ ...SSH_PROGRAMS, bash: "bash" }, "mishaps with a host", () => {
  it.each([
    [
      "there is no room for the copy",
      (box) => box.write(".bashrc", "trap '' XFSZ; ulimit -f 200"),
      "could not be copied",
    ],
    [
      "the new engine does not start",
      (box) => {
        fs.rmSync(join(box.home, ".local/bin/bun"));
        const refuse = `case $* in *older* | *protocol* | --version) ;; *) echo no memory >&2; exit 1 ;; esac`;
        box.write(".local/bin/bun", `#!/bin/sh\n${refuse}\nexec '${process.execPath}' "$@"`, 0o755);
        // Nor is there another Bun for it.
        box.write(".local/bin/uname", "#!/bin/sh\necho Linux riscv64", 0o755);
      },
      "no memory",
    ],
  ])("an update fails and keeps the old engine, where %s", async (_, spoil, cause) => {
    const { box, laptop, launcher } = await withOlderEngine();
    spoil(box);
    expect(await laptop.remote("claude")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
    expect(box.read(".beckon-remote/run")).toBe(launcher);
    expect(listing(box, ".beckon-remote/program")).toEqual(["beckon-older.js"]);
    expect(isRunning(enginePid(box))).toBe(true);
    await (await remoteAgent(box, "shop")).block();
    await laptop.shows({ shop: { state: "blocked", hooksOnly: false } });
  });

  it("--remove clears what a first copy left that was cut", async () => {
    const box = await startSshd();
    const beckon = new Beckon();
    box.wire.cutAfter({ bytes: 200_000 });
    const added = await beckon.run(
      "remote",
      "devbox",
      "claude",
      "--yes",
      "--ssh-config",
      box.config,
    );
    expect([added.code, listing(box, "")]).toEqual([1, [".beckon-remote", ".local"]]);
    box.wire.restore();
    expect(await beckon.run("remote", "devbox", "--remove", "--yes")).toMatchObject({ code: 0 });
    expect(listing(box, "")).toEqual([".local"]);
  });

  it("--remove can be run again, at whichever step the link drops", async () => {
    const box = await startSshd();
    const beckon = new Beckon();
    box.write(SETTINGS, "{}");
    await beckon.run("remote", "devbox", "claude", "--yes", "--ssh-config", box.config);
    const remove = () => beckon.run("remote", "devbox", "--remove", "--yes");
    const codes = [];
    for (let connections = 0; connections < 8 && !codes.includes(0); connections++) {
      box.wire.cutAfter({ connections });
      codes.push((await remove()).code);
    }
    expect(codes.join("")).toMatch(/^11+0$/);
    expect([box.read(SETTINGS), listing(box, "")]).toEqual(["{}", [".claude", ".local"]]);
    expect((await remove()).stderr).toContain("devbox is not set up");
  });

  it("a second name for it is refused, and one that 0.1.0 took is dropped", async () => {
    const box = await startSshd();
    const laptop = await aLaptop(box);
    await laptop.link();
    await (await remoteAgent(box, "shop")).block();
    const addDirect = (beckon) =>
      beckon.run("remote", "direct", "claude", "--yes", "--ssh-config", box.config);
    expect(await addDirect(laptop)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("already set up, as devbox"),
    });

    const other = new Beckon();
    await addDirect(other);
    const remotes = [laptop, other].flatMap(
      ({ env }) => JSON.parse(fs.readFileSync(join(env.BECKON_HOME, "remotes.json"))).remotes,
    );
    laptop.write(".beckon/remotes.json", { remotes });
    await laptop.post("/v1/remotes/reload");
    await eventually(async () => expect((await laptop.snapshot()).attention).toBe(2), 30_000);
    expect(await laptop.link()).toContain("Forget the name direct");
    expect(await laptop.rows()).toMatchObject([{ host: "devbox" }]);
    expect(listing(box, ".beckon-remote/laptops")).toHaveLength(1);
  });

  it("a clone of it is a host of its own", async () => {
    const [box, clone] = [await startSshd(), await startSshd()];
    const beckon = new Beckon();
    const remote = (host, { config }, ...more) =>
      beckon.run("remote", host, "--yes", "--ssh-config", config, ...more);
    await remote("devbox", box, "claude");
    for (const id of listing(box, ".beckon-remote/laptops"))
      clone.write(`.beckon-remote/laptops/${id}`, "laptop\n");
    expect(await remote("direct", clone, "claude")).toMatchObject({ code: 0 });
    await remote("direct", clone, "--remove");
    expect(listing(clone, "")).not.toContain(".beckon-remote");
    expect((await beckon.run("remote")).stdout).toMatch(/^devbox: .*\n$/);
  });

  it("the settings of a laptop that has left bind it no longer", async () => {
    const box = await startSshd();
    const stays = await aLaptop(box);
    const leaves = await aLaptop(box, { settings: { programs: ["oddjob"] } });
    await stays.link();
    await leaves.link();
    const runs = (name) => {
      const env = { PATH: process.env.PATH, HOME: box.home };
      const cwd = join(box.write(`${name}/file`, ""), "..");
      return Bun.spawn(["bash", "-c", "exec -a oddjob cat"], { cwd, env, terminal: {} });
    };
    await using _first = runs("first");
    await stays.shows({ first: { host: "devbox" } });
    await leaves.remote("--remove");
    await using _second = runs("second");
    // A new process is noticed in one pass with all that began before it.
    const env = { PATH: process.env.PATH, HOME: box.home };
    const cwd = join(box.write("third/file", ""), "..");
    await using _third = Bun.spawn(["bash", "-c", "exec -a claude cat"], {
      cwd,
      env,
      terminal: {},
    });
    await stays.shows({ third: { host: "devbox" } });
    expect(await stays.byName()).not.toHaveProperty("second");
  });
});
