import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { SETUPS } from "../../src/agents/catalog.ts";
import { profileFolders } from "../../src/setup/profiles.ts";
import { Beckon, eventually, tempFolder } from "../support/beckon.ts";
import { filesWithKey, KEY } from "./keys.ts";
import { describeOnPosix, newcomer, tree } from "./support.ts";

const SETTINGS = ".claude/settings.json";
const QUIETLY = ["--yes", "--no-login"];
const read = (beckon, path) => fs.readFileSync(join(beckon.home, path), "utf8");

/** Starts `install`, and resolves to a function that answers its question. */
async function asked(beckon, ...args) {
  const child = beckon.spawn(["install", ...args], { stdin: "pipe" });
  let shown = "";
  const reading = (async () => {
    for await (const chunk of child.stdout) shown += Buffer.from(chunk);
  })();
  await eventually(() => expect(shown).toContain("[y/N]"));
  return async (answer) => {
    child.stdin.write(`${answer}\n`);
    await child.stdin.end();
    await reading;
    return { shown, code: await child.exited, stderr: await child.stderr.text() };
  };
}

describeOnPosix({}, "install", () => {
  it("shows the change and its notes, and makes it only after a yes", async () => {
    const beckon = newcomer();
    const { shown, code } = await (await asked(beckon, "codex", "opencode"))("n");
    expect(shown).toMatch(
      /Trust all[\s\S]*\+ +"Stop"[\s\S]*downloads @opencode[\s\S]*at login[\s\S]*\[y\/N\]/,
    );
    expect([code, tree(beckon.home)]).toEqual([0, {}]);
    await (await asked(beckon, "codex"))("y");
    expect(read(beckon, ".codex/hooks.json")).toContain("codex Stop");
  });

  it("writes nothing at all on a dry run, or with nobody to ask", async () => {
    const beckon = newcomer();
    expect(await beckon.run("install", "pi", "--dry-run", "--yes")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("+export default"),
    });
    expect(await beckon.run("install", "pi")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--yes"),
    });
    expect([tree(beckon.home), fs.existsSync(beckon.env.BECKON_HOME)]).toEqual([{}, false]);
  });

  it("takes the agents that have a program or a profile, with the events of Claude's version", async () => {
    const beckon = newcomer({ claude: "2.1.100 (Claude Code)" });
    beckon.write(".factory/settings.json", {});
    await beckon.run("install", ...QUIETLY);
    expect(read(beckon, SETTINGS)).toContain("StopFailure");
    expect(read(beckon, SETTINGS)).not.toContain("Interrupt");
    expect(read(beckon, ".factory/settings.json")).toContain("droid Stop");
    expect(fs.existsSync(join(beckon.home, ".qwen"))).toBe(false);
  });

  it.each([
    ["0.177.3", false],
    ["0.142.3", true],
  ])("asks Codex for its version: %s needs hooks on tool calls: %s", async (version, needs) => {
    const beckon = newcomer({ codex: `codex-cli ${version}` });
    await beckon.run("install", ...QUIETLY);
    expect(read(beckon, ".codex/hooks.json").includes("PreToolUse")).toBe(needs);
  });

  it("calls an unknown agent, or a status line for another agent, a wrong call", async () => {
    const beckon = newcomer();
    expect(await beckon.run("install", "claude", "clyde", "--yes")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"clyde"'),
    });
    expect((await beckon.run("install", "codex", "--status-line", "--yes")).code).toBe(2);
    expect(tree(beckon.home)).toEqual({});
  });

  it("writes nothing the second time, and never Codex's trust record", async () => {
    const beckon = newcomer();
    beckon.write(".codex/config.toml", "# mine\n");
    await beckon.run("install", "codex", ...QUIETLY);
    const stamp = () => fs.statSync(join(beckon.home, ".codex/hooks.json")).ctimeMs;
    const first = stamp();
    expect((await beckon.run("install", "codex", "--no-login")).stdout).toContain("up to date");
    expect([stamp(), read(beckon, ".codex/config.toml")]).toEqual([first, "# mine\n"]);
  });

  it.each(['{"model": "op', "[]"])(
    "exits 1 with the cause for %s, and changes nothing",
    async (text) => {
      const beckon = newcomer();
      beckon.write(SETTINGS, text);
      const before = tree(beckon.home);
      const stderr = expect.stringMatching(
        /settings.json was left as it is: (it is not valid JSON|expected an object)/,
      );
      expect(await beckon.run("install", "claude", "--yes")).toMatchObject({ code: 1, stderr });
      expect(tree(beckon.home)).toEqual(before);
    },
  );

  it("goes on with the other agents when one file is refused", async () => {
    const beckon = newcomer();
    fs.mkdirSync(join(beckon.home, SETTINGS), { recursive: true });
    expect(await beckon.run("install", "claude", "codex", ...QUIETLY)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not a regular"),
    });
    expect(read(beckon, ".codex/hooks.json")).toContain("codex Stop");
  });

  it("loses no edit that was made while it waited for the answer", async () => {
    const beckon = newcomer();
    const answer = await asked(beckon, "claude", "--no-login");
    beckon.write(SETTINGS, '{"model":"new"}');
    expect(await answer("y")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("changed it meanwhile"),
    });
    expect(read(beckon, SETTINGS)).toBe('{"model":"new"}');
  });

  it("keeps a link into dotfiles and its target's mode, and adds no file there", async () => {
    const beckon = newcomer();
    const target = beckon.write("dotfiles/claude.json", '{"a":1}');
    fs.chmodSync(target, 0o664);
    fs.mkdirSync(join(beckon.home, ".claude"));
    fs.symlinkSync(target, join(beckon.home, SETTINGS));
    await beckon.run("install", "claude", ...QUIETLY);
    expect(fs.readlinkSync(join(beckon.home, SETTINGS))).toBe(target);
    expect([
      fs.statSync(target).mode & 0o777,
      fs.readdirSync(join(beckon.home, "dotfiles")),
    ]).toEqual([0o664, ["claude.json"]]);
    expect(read(beckon, "dotfiles/claude.json")).toContain("claude Stop");
  });

  it("keeps a hard link, and leaves its file whole when there is no room to write", async () => {
    const beckon = newcomer();
    const text = JSON.stringify({ model: "opus" });
    const other = join(beckon.home, "dotfile.json");
    fs.linkSync(beckon.write(SETTINGS, text), other);
    await beckon.run("install", "codex", ...QUIETLY);
    // No file may grow past one block, which is enough for the backup and too little for the hooks.
    const limited = ["/bin/sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "sh"];
    const cramped = new Beckon(beckon.env, [...limited, ...beckon.command]);
    expect(await cramped.run("install", "claude", ...QUIETLY)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("left as it is: EFBIG"),
    });
    expect(read(beckon, SETTINGS)).toBe(text);
    await beckon.run("install", "claude", ...QUIETLY);
    expect(read(beckon, "dotfile.json")).toContain("claude Stop");
    await beckon.run("uninstall", "--yes");
    expect(read(beckon, "dotfile.json")).toBe(text);
  });

  it("prints the change for a read-only file, and leaves the file", async () => {
    const beckon = newcomer();
    fs.chmodSync(beckon.write(SETTINGS, "{}"), 0o444);
    const { code, stdout, stderr } = await beckon.run("install", "claude", ...QUIETLY);
    expect([code, read(beckon, SETTINGS)]).toEqual([1, "{}"]);
    expect(stdout + stderr).toMatch(/claude Stop[\s\S]*read-only/);
  });

  it("honours and remembers each profile, for a watcher and an uninstall that have no variable", async () => {
    const beckon = newcomer();
    const [work, play, gemini] = [tempFolder(), tempFolder(), tempFolder()];
    const { env } = beckon;
    for (const moved of [
      { CLAUDE_CONFIG_DIR: work },
      { CLAUDE_CONFIG_DIR: play, GEMINI_CLI_HOME: gemini },
    ]) {
      await beckon.spawn(
        ["install", "claude", ...(moved.GEMINI_CLI_HOME ? ["gemini"] : []), ...QUIETLY],
        {
          env: { ...env, ...moved },
        },
      ).exited;
    }
    expect(profileFolders("claude", env)).toEqual([join(beckon.home, ".claude"), work, play]);
    expect(
      [work, play, gemini, beckon.home].map((folder) => Object.keys(tree(folder)).length),
    ).toEqual([1, 1, 2, 0]);
    await beckon.run("uninstall", "--yes");
    expect([work, play, gemini].map(tree)).toEqual([{}, {}, {}]);
    expect(profileFolders("claude", env)).toHaveLength(1);
  });
});

describeOnPosix({}, "uninstall", () => {
  it("leaves the home as it was, with its empty files and lists, after two installs of every agent", async () => {
    const beckon = newcomer();
    beckon.write(SETTINGS, '{"hooks": {"Stop": [ ]}, "statusLine": {"command": "d\\u0061te"}}');
    beckon.write(".gemini/settings.json", "");
    beckon.write(".cursor/hooks.json", "{\n}");
    beckon.write(".config/amp/plugins/beckon.ts", "// the user's own, by chance");
    const before = tree(beckon.home);
    expect((await beckon.run("install", ...SETUPS.map(({ agent }) => agent), "--yes")).code).toBe(
      0,
    );
    await beckon.run("install", "claude", "--status-line", "--yes");
    expect(read(beckon, SETTINGS)).toContain("StatusLine");
    expect((await beckon.run("uninstall", "--yes")).code).toBe(0);
    expect(tree(beckon.home)).toEqual(before);
    expect((await beckon.run("uninstall")).stdout).toContain("nothing to remove");
  });

  it("gives the bytes back though no key was ever kept, in any encoding", async () => {
    const beckon = newcomer();
    beckon.write(SETTINGS, `{"env": {"ANTHROPIC_API_KEY": "${KEY}"}, "hooks": {"Stop": [ ]}}`);
    const kimi = beckon.write(".kimi-code/config.toml", `api_key = '${KEY}' # was ${KEY}`);
    fs.linkSync(kimi, join(beckon.home, "hard-link.toml"));
    beckon.write(".config/amp/plugins/beckon.ts", `const key = "${KEY}";`);
    const before = tree(beckon.home);
    await beckon.run("install", "claude", "kimi", "amp", ...QUIETLY);
    expect(read(beckon, "hard-link.toml")).toContain("kimi Stop");
    expect(filesWithKey(beckon.env.BECKON_HOME)).toEqual([]);
    await beckon.run("uninstall", "--yes");
    expect(tree(beckon.home)).toEqual(before);
    expect(fs.readdirSync(join(beckon.env.BECKON_HOME, "backups"))).toEqual([]);
  });

  it("keeps what the user has changed since, the other agents and the login item", async () => {
    const beckon = newcomer();
    beckon.write(SETTINGS, '{\n  "model": "old"\n}\n');
    await beckon.run("install", "claude", "codex", "--yes");
    beckon.write(SETTINGS, read(beckon, SETTINGS).replace("old", "new"));
    await beckon.run("uninstall", "claude", "--yes");
    expect(read(beckon, SETTINGS)).toBe('{\n  "model": "new"\n}\n');
    expect((await beckon.run("uninstall", "--dry-run")).stdout).toMatch(
      /Codex: remove[\s\S]*Start at login/,
    );
  });
});

describeOnPosix({}, "start", () => {
  it("writes the hook and edits no agent's settings", async () => {
    const beckon = newcomer({ claude: "2.1.358" });
    beckon.write(SETTINGS, "{}");
    await beckon.start();
    await eventually(() => expect(fs.existsSync(join(beckon.env.BECKON_HOME, "hook"))).toBe(true));
    expect(read(beckon, SETTINGS)).toBe("{}");
  });
});
