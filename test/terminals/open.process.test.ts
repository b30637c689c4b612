import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { powerShellScript } from "../../src/terminals/open/job.ts";
import { LAUNCHERS } from "../../src/terminals/open/launchers.ts";
import { openTerminal } from "../../src/terminals/open/open.ts";
import { eventually, tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";

afterEach(() => vi.unstubAllEnvs());

const ODD = `-x "q" 'q' $(touch ran) \`touch ran\` \\ é;`;

/** Makes $TERMINAL a script that runs its command with `typed` as the keyboard. */
function aTerminal(typed) {
  const folder = join(tempFolder(), ODD);
  fs.mkdirSync(folder);
  const terminal = join(folder, "terminal");
  const script = `shift; printf '${typed}' | "$@" >"\${0%/*}/screen" 2>&1`;
  fs.writeFileSync(terminal, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv("TERMINAL", terminal);
  vi.stubEnv("SHELL", "/bin/sh");
  return { folder, read: (name) => fs.readFileSync(join(folder, name), "utf8") };
}

const writesItsWord = ["sh", "-c", 'printf "%s" "$0$TMUX" >word', ODD];

describe.runIf(process.platform === "linux")("a new terminal", () => {
  it("runs the command in its folder, word for word, outside Beckon's own tmux", async () => {
    const { folder, read } = aTerminal("");
    vi.stubEnv("TMUX", "/tmp/outer,1,0");
    await openTerminal({ command: writesItsWord, cwd: folder });
    await eventually(() => expect([read("word"), read("screen")]).toEqual([ODD, ""]));
    expect(fs.readdirSync(folder)).not.toContain("ran");
  });

  it("shows a command that starts an agent, and runs it after Enter", async () => {
    const { folder, read } = aTerminal("\\n");
    await openTerminal({ command: writesItsWord, cwd: folder, startsAgent: true });
    await eventually(() => expect(read("word")).toBe(ODD));
    expect(read("screen")).toMatch(/^sh -c .*\n\nPress Enter to run it/);
  });

  it("starts no agent if the window is closed first", async () => {
    const { folder, read } = aTerminal("");
    await openTerminal({ command: writesItsWord, cwd: folder, startsAgent: true });
    await eventually(() => expect(read("screen")).toContain("Press Enter to close"));
    expect(fs.readdirSync(folder)).not.toContain("word");
  });

  it("stays open on the complaint, and runs nothing, if the folder is gone", async () => {
    const { folder, read } = aTerminal("");
    await openTerminal({ command: ["echo", "started"], cwd: join(folder, "gone") });
    await eventually(() => expect(read("screen")).toMatch(/gone.*Press Enter to close/s));
    expect(read("screen")).not.toContain("started");
  });
});

describe.skipIf(process.platform === "win32")("the file for macOS", () => {
  it("gives the command its words, and deletes itself", () => {
    const cwd = tempFolder();
    const [[, file]] = LAUNCHERS.macos({ command: writesItsWord, cwd });
    Bun.spawnSync([file]);
    expect([fs.readFileSync(join(cwd, "word"), "utf8"), fs.existsSync(file)]).toEqual([ODD, false]);
  });
});

describeWith({ pwsh: "powershell" }, "the script for Windows", () => {
  it("gives the command its words and its folder", () => {
    const cwd = join(tempFolder(), "it’s [a] $(folder)");
    fs.mkdirSync(cwd);
    const script = powerShellScript({ command: writesItsWord, cwd, startsAgent: true });
    Bun.spawnSync(["pwsh", "-NoProfile", "-Command", script], { stdin: Buffer.from("\n\n") });
    expect(fs.readFileSync(join(cwd, "word"), "utf8")).toBe(ODD);
  });
});
