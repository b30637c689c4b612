import * as fs from "node:fs";
import { basename, join } from "node:path";
import { beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { gitState } from "../../src/watch/git.ts";
import { repositoryOf } from "../../src/watch/repository.ts";
import { Beckon, eventually, tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";

const stateOf = async (cwd) => gitState(cwd, await repositoryOf(cwd));

describeWith({ git: "git" }, "a session's repository", () => {
  let folder;
  const git = (...args) =>
    Bun.spawnSync(["git", "-c", "user.name=t", "-c", "user.email=t@example.test", ...args], {
      cwd: folder,
      env: process.env,
    });
  const write = (name, text, mode) => fs.writeFileSync(join(folder, name), text, { mode });
  beforeEach(() => {
    folder = tempFolder();
    git("init", "-b", "fix/cart");
    write("a.txt", "one");
    git("add", ".");
    git("commit", "-m", "first");
  });

  it("gives branch and changes when the session appears, and again when a turn ends", async () => {
    const beckon = await new Beckon().start();
    const report = (state) => beckon.post("/hooks/custom", { session: "s", state, cwd: folder });
    await report("working");
    await eventually(async () =>
      expect(await beckon.rows()).toMatchObject([{ branch: "fix/cart", changes: 0 }]),
    );
    for (const name of ["a.txt", "new file.txt"]) write(name, "two");
    await report("done");
    await eventually(async () => expect(await beckon.rows()).toMatchObject([{ changes: 2 }]));
  });

  it("looks past the empty .git that Codex's sandbox leaves in a folder", async () => {
    fs.mkdirSync(join(folder, "web/.git"), { recursive: true });
    expect(await repositoryOf(join(folder, "web"))).toEqual(await repositoryOf(folder));
  });

  it("knows no branch on a detached head, and nothing outside a repository", async () => {
    git("checkout", "--detach");
    expect(await stateOf(folder)).toEqual({ branch: null, changes: 0 });
    expect(await stateOf(join(tempFolder(), "gone"))).toEqual({ branch: null, changes: null });
  });

  it("counts no untracked files where the user has turned them off", async () => {
    fs.mkdirSync(join(folder, "new"));
    for (const name of ["a.txt", "new/b.txt", "new/c.txt"]) write(name, "two");
    expect((await stateOf(folder)).changes).toBe(3);
    git("config", "status.showUntrackedFiles", "no");
    expect((await stateOf(folder)).changes).toBe(1);
  });

  it("keeps the branch when the status never comes", async () => {
    // git waits for ever to read an index that is a pipe.
    fs.rmSync(join(folder, ".git/index"));
    Bun.spawnSync(["mkfifo", join(folder, ".git/index")]);
    expect(await stateOf(folder)).toEqual({ branch: "fix/cart", changes: null });
  });

  it("names a worktree after its repository, in the list and in the stats", async () => {
    const project = basename(folder);
    const cwd = join(folder, ".trees/cart");
    git("worktree", "add", "-b", "worktree-cart", cwd);
    const beckon = await new Beckon().start();
    await beckon.post("/hooks/custom", { session: "s", state: "blocked", cwd });
    await eventually(async () =>
      expect(await beckon.rows()).toMatchObject([{ name: "cart", project, worktree: "cart" }]),
    );
    expect((await beckon.run("pin", "cart")).stdout).toBe(`101 ${project}/cart is pinned.\n`);
    const { byProject } = await (await beckon.request("/v1/stats")).json();
    expect(byProject).toMatchObject([{ name: project, waits: 1 }]);
  });

  it("finds the project from a subfolder, and from a worktree of a bare repository", async () => {
    fs.mkdirSync(join(folder, "web"));
    expect(await repositoryOf(join(folder, "web"))).toMatchObject({ project: basename(folder) });
    git("clone", "--bare", ".", "shop.git");
    git("-C", "shop.git", "worktree", "add", "../till");
    const expected = { project: "shop", worktree: "till", branch: "till" };
    expect(await repositoryOf(join(folder, "till"))).toEqual(expected);
  });

  it("runs nothing that the repository configures, and leaves its index alone", async () => {
    const trap = `touch ${folder}/.git/ran; cat`;
    write(".gitattributes", "a.txt filter=a=b.c\n");
    write(".git/hooks/post-index-change", `#!/bin/sh\n${trap}`, 0o755);
    for (const key of ["core.fsmonitor", "filter.a=b.c.clean"]) git("config", key, trap);
    git("config", "filter.a=b.c.required", "true");
    write("a.txt", "two");
    const index = fs.readFileSync(join(folder, ".git/index"));
    expect(await stateOf(folder)).toEqual({ branch: "fix/cart", changes: 2 });
    expect([
      fs.existsSync(join(folder, ".git/ran")),
      fs.readFileSync(join(folder, ".git/index")),
    ]).toEqual([false, index]);
    git("-c", "core.fsmonitor=", "--no-optional-locks", "status");
    expect(fs.existsSync(join(folder, ".git/ran"))).toBe(true);
  });
});

// A lease makes every other open of the file wait, as a dialog of macOS or a lost server does.
describe.runIf(process.platform === "linux")("on Linux", () => {
  describeWith({ python3: "python3" }, "a folder that never answers", () => {
    const HOLD = `import fcntl, signal, sys
signal.signal(signal.SIGIO, lambda *_: print("awaited", flush=True))
file = open(sys.argv[1])
fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
print("held", flush=True)
sys.stdin.read()`;

    it("holds up no hook and no count, and is read once it does", async () => {
      const cwd = tempFolder();
      fs.mkdirSync(join(cwd, ".git"));
      fs.writeFileSync(join(cwd, ".git/HEAD"), "ref: refs/heads/cart\n");
      const holder = Bun.spawn(["python3", "-c", HOLD, join(cwd, ".git/HEAD")], { stdin: "pipe" });
      onTestFinished(() => holder.kill());
      const said = holder.stdout.pipeThrough(new TextDecoderStream()).getReader();
      const beckon = await new Beckon().start();
      expect((await said.read()).value).toContain("held");
      await beckon.post("/hooks/custom", { session: "first", state: "blocked", cwd });
      expect((await said.read()).value).toContain("awaited");

      await beckon.post("/hooks/custom", { session: "second", state: "blocked", cwd });
      const waiting = { needsAttention: true, branch: null };
      expect(await beckon.rows()).toMatchObject([waiting, waiting]);
      holder.kill();
      await eventually(async () =>
        expect(await beckon.rows()).toMatchObject([{ branch: "cart" }, { branch: "cart" }]),
      );
    });
  });
});
