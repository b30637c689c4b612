import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { trustRecordOf } from "../../src/agents/codex/trust.ts";
import { entriesIn } from "../../src/setup/plan.ts";
import { setupOf } from "../setup/support.ts";
import { Beckon, eventually } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";
import { SSH_PROGRAMS, startSshd } from "../support/sshd.ts";

const SETTINGS = ".claude/settings.json";
const THEIRS = '\ufeff{\r\n\t// 100% mine, $HOME \\ \'é\'\r\n\t"model": "opus",\r\n}';

async function aHost(options) {
  const box = await startSshd(options);
  box.write(".local/bin/claude", "#!/bin/sh\necho '2.1.100 (Claude Code)'\n", 0o755);
  const beckon = new Beckon();
  const args = (more) => ["remote", "devbox", "--ssh-config", box.config, ...more];
  const files = () => fs.readdirSync(box.home, { recursive: true }).sort();
  return { ...box, beckon, args, files, remote: (...more) => beckon.run(...args(more)) };
}

describeWith(SSH_PROGRAMS, "beckon remote HOST", () => {
  it("shows the change, and makes none on a dry run or without a yes", async () => {
    const { write, read, remote, files, beckon } = await aHost();
    write(SETTINGS, THEIRS);
    const before = files();
    expect(await remote("--dry-run")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^\+.*\.beckon-remote\/hook' claude Stop/m),
    });
    expect(await remote()).toMatchObject({ code: 1, stderr: expect.stringContaining("--yes") });
    expect([files(), read(SETTINGS), fs.existsSync(beckon.env.BECKON_HOME)]).toEqual([
      before,
      THEIRS,
      false,
    ]);
  });

  it("installs what the agent's version knows, once, and --remove gives back the same bytes", async () => {
    const { write, read, remote, home } = await aHost();
    const real = write("dotfiles/claude.json", THEIRS, 0o640);
    fs.mkdirSync(join(home, ".claude"));
    fs.symlinkSync(real, join(home, SETTINGS));
    expect(await remote("claude", "opencode", "--yes")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("when Beckon starts"),
    });
    const [installed, endpoint] = [read(SETTINGS), read(".beckon-remote/endpoint.json")];
    expect([installed.includes("StopFailure"), installed.includes("Interrupt")]).toEqual([
      true,
      false,
    ]);
    expect(read(".config/opencode/plugins/beckon.js")).toContain(".beckon-remote/endpoint.json");
    await remote("claude", "--yes");
    expect([read(SETTINGS), read(".beckon-remote/endpoint.json")]).toEqual([installed, endpoint]);

    expect(await remote("--remove", "--yes")).toMatchObject({ code: 0 });
    expect([
      read(SETTINGS),
      fs.lstatSync(join(home, SETTINGS)).isSymbolicLink(),
      fs.statSync(real).mode & 0o777,
    ]).toEqual([THEIRS, true, 0o640]);
    expect(fs.readdirSync(join(home, "dotfiles"))).toEqual(["claude.json"]);
    for (const gone of [".beckon-remote", ".config/opencode/plugins/beckon.js"])
      expect(fs.existsSync(join(home, gone))).toBe(false);
  });

  it("makes the choices that a local install makes, and --remove undoes them", async () => {
    const [box, here] = [await aHost(), await startSshd()];
    const theirs = JSON.stringify({ Stop: [{ hooks: [{ type: "command", command: "mine" }] }] });
    for (const { write } of [box, here]) {
      write(".local/bin/codex", "#!/bin/sh\necho codex-cli 0.177.3\n", 0o755);
      write(".local/bin/droid", "#!/bin/sh\necho 0.215.0\n", 0o755);
      write(".factory/hooks.json", theirs);
    }
    box.write(".bashrc", 'PATH="$HOME/.local/bin:$PATH"');
    const before = box.files();
    const PATH = `${join(here.home, ".local/bin")}:${process.env.PATH}`;
    const local = new Beckon({ HOME: here.home, PATH });
    await local.run("install", "codex", "droid", "--yes", "--no-login");
    const add = async () => (await box.remote("codex", "droid", "--yes")).stdout;
    expect(await add()).toMatch(/Left for you to do on devbox:\n.*Trust all/);
    const hooksIn = ({ read }) =>
      [".codex/hooks.json", ".factory/settings.json", ".factory/hooks.json"].map((file) =>
        read(file).match(/(?<=hook\S* )(codex|droid) \w+/g),
      );
    expect(hooksIn(box)).toEqual(hooksIn(here));
    expect(hooksIn(box)[2]).toEqual(["droid Stop"]);

    expect(await add()).toContain("Trust all");
    const file = join(box.home, ".codex/hooks.json");
    const records = entriesIn(setupOf("codex"), fs.readFileSync(file), "linux", "remote")
      .map((entry) => trustRecordOf(file, entry))
      .map(({ key, hash }) => `[hooks.state.'${key}']\ntrusted_hash = "sha256:${hash}"\n`);
    const config = box.write(".codex/config.toml", records.join(""));
    expect(await add()).not.toContain("Trust all");

    fs.rmSync(config);
    await box.remote("--remove", "--yes");
    expect([box.files(), box.read(".factory/hooks.json")]).toEqual([before, theirs]);
  });

  it("keeps no key of the host on this machine", async () => {
    const { write, read, remote, beckon } = await aHost();
    const key = "sk-made-up-0123456789abcdefghijklmn";
    const theirs = `{ "env": { "ANTHROPIC_API_KEY": "${key}" }, "hooks": {} }`;
    write(SETTINGS, theirs);
    const kept = () =>
      fs
        .readdirSync(beckon.env.BECKON_HOME, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => fs.readFileSync(join(parentPath, name), "utf8"));
    await remote("claude", "--yes");
    const decoded = kept().flatMap((text) =>
      text.split('"').map((word) => Buffer.from(word, "base64")),
    );
    expect([...kept(), ...decoded].join()).not.toContain(key);
    await remote("--remove", "--yes");
    expect([read(SETTINGS), kept().join()]).toEqual([
      theirs,
      expect.not.stringContaining("devbox"),
    ]);
  });

  it("keeps a hard link, whether the file grows or shrinks", async () => {
    const { write, read, remote, home } = await aHost();
    fs.linkSync(write(SETTINGS, THEIRS), join(home, "twin.json"));
    await remote("claude", "--hooks-only", "--yes");
    expect(Bun.JSONC.parse(read("twin.json").slice(1))).toHaveProperty("hooks.Stop");
    await remote("--remove", "--yes");
    expect([read(SETTINGS), read("twin.json")]).toEqual([THEIRS, THEIRS]);
  });

  it("honours a moved profile, and remembers it", async () => {
    const { write, read, remote, home } = await aHost({ env: ["CLAUDE_CONFIG_DIR=~/work"] });
    write("work/settings.json", "{}");
    await remote("claude", "--yes");
    expect([
      read("work/settings.json").includes("beckon-remote"),
      fs.existsSync(join(home, ".claude")),
    ]).toEqual([true, false]);
    write(".bashrc", "unset CLAUDE_CONFIG_DIR");
    await remote("--remove", "--yes");
    expect(read("work/settings.json")).toBe("{}");
  });

  it.each([
    ["half written", '{"hooks": {', 0o644],
    ["an array", "[]", 0o644],
    ["read-only", "{}", 0o444],
  ])("leaves settings that are %s, and the host, as they are", async (_, text, mode) => {
    const { write, read, remote, files } = await aHost();
    write(SETTINGS, text, mode);
    const before = files();
    expect(await remote("claude", "--yes")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("was left as it is"),
    });
    expect([read(SETTINGS), files()]).toEqual([text, before]);
  });

  it("does not write over what the agent saved while the user was deciding", async () => {
    const { write, read, beckon, args } = await aHost();
    write(SETTINGS, "{}");
    const child = beckon.spawn(args(["claude"]), {
      stdin: "pipe",
      stdout: Bun.file(beckon.write("shown", "")),
    });
    await eventually(() =>
      expect(fs.readFileSync(join(beckon.home, "shown"), "utf8")).toContain("Go ahead?"),
    );
    write(SETTINGS, THEIRS);
    child.stdin.write("y\n");
    child.stdin.end();
    expect(await child.stderr.text()).toContain("changed it meanwhile");
    expect([await child.exited, read(SETTINGS)]).toEqual([1, THEIRS]);
  });

  it("names the cause when the host cannot be reached, and can still withdraw its token", async () => {
    const { remote, wire, beckon } = await aHost();
    await remote("claude", "--yes");
    wire.cut();
    expect(await remote("--yes")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Could not run sh on devbox: Connection/),
    });
    expect(await remote("--remove", "--yes")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("The hooks on devbox stay"),
    });
    expect(JSON.parse((await beckon.run("remote", "--json")).stdout)).toEqual({ remotes: [] });
  });
});

it.each([["--", "-V"], ["two words"], ["--remove"], ["box", "--token", "--remove"]])(
  "refuses `beckon remote %s` as a wrong call",
  async (...args) => {
    expect((await new Beckon().run("remote", ...args)).code).toBe(2);
  },
);
