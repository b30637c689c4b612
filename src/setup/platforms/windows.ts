import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { CommandHooks } from "../../agents/agent-setup.ts";
import { beckonPaths, userHome } from "../../platform/paths.ts";
import type { Env } from "../../platform/platform.ts";
import { escapeBatch, quotePowerShell } from "../../system/quote.ts";
import { findProgram, type Run, run } from "../../system/run.ts";
import { programPath } from "../../system/self.ts";
import type { Extra } from "../extra.ts";
import { commandForWindows } from "../hook-shells-windows.ts";
import { WINDOWS_HOOK, windowsHookCommand } from "../hook-windows.ts";
import { cancelRestarts, KEEP_ALIVE_FILE, LONGEST_WAIT_SECONDS } from "../keep-alive.ts";
import type { PlatformSetup } from "./platform-setup.ts";
import { filesOf, keptVariables } from "./shared.ts";

export const windowsSetup: PlatformSetup = {
  hookFile: "hook.cmd",
  hookFiles: () => ({
    "hook.js": WINDOWS_HOOK,
    "hook.toml": "# Stands in for the bunfig.toml of the agent's folder.\n",
    "hook.cmd": windowsHookCommand(programPath(), userHome()),
  }),
  hookNeeds: [],
  hookCommand: commandForWindows,
  inAgentShell,
  missingShell: () => (hasGitBash() ? undefined : "Git Bash"),
  editors: ["notepad.exe"],
  editorCommand: (editor, file) => inPowerShell(`& ${editor} ${quotePowerShell(file)}`),
  launcherFile: "launcher.cmd",
  launcherText,
  loginItem: runKey,
  serviceManager: {
    manages: existsSync,
    start: startHidden,
    unload: async () => cancelRestarts(beckonPaths()),
  },
};

function inAgentShell(command: string, { windowsShell }: CommandHooks): string[] {
  return windowsShell === "cmd" ? ["cmd.exe", "/d", "/s", "/c", command] : inPowerShell(command);
}

function inPowerShell(command: string): string[] {
  const program = findProgram("pwsh.exe") ?? "powershell.exe";
  return [program, "-NoProfile", "-NonInteractive", "-Command", command];
}

/** The bash.exe on PATH is often WSL's. Git's own lies beside its cmd folder. */
function hasGitBash(): boolean {
  const git = findProgram("git") ?? "";
  const bash = git.replace(/(cmd|(mingw64\\)?bin)\\git\.exe$/i, "bin\\bash.exe");
  return bash !== git && existsSync(bash);
}

/**
 * Gives the launcher a console that has no window, which the watcher and its programs share. Bun's
 * own children end with it, so there is one more cmd in between.
 */
async function startHidden(launcher: string): Promise<boolean> {
  const script = `start /b cmd.exe /d /c .\\${basename(launcher)} start`;
  const child = Bun.spawn(["cmd.exe", "/d", "/c", ...script.split(" ")], {
    cwd: dirname(launcher),
    stdio: ["ignore", "ignore", "ignore"],
    windowsHide: true,
  });
  return (await child.exited) === 0;
}

/**
 * The file may be rewritten while Beckon runs, and cmd would go on reading at its old offset. So
 * each line that runs Beckon ends in an exit or a jump.
 */
function launcherText(command: readonly string[], env: Env): string {
  const quote = (text: string) => `"${escapeBatch(text, env.USERPROFILE ?? userHome(env))}"`;
  const program = command.map(quote).join(" ");
  const ifMoved = filesOf(command).map((file) => `if not exist ${quote(file)} goto moved`);
  return [
    "@echo off",
    "setlocal DisableDelayedExpansion",
    ...keptVariables(env).map(([name, value]) => `set ${quote(`${name}=${value}`)}`),
    'cd /d "%~dp0"',
    'if "%~1 %~2"=="start " goto keep',
    'if "%~1"=="login" goto login',
    ...ifMoved,
    `${program} %* & exit /b`,
    ":moved",
    "beckon %*",
    "exit /b",
    ":login",
    // The window that Windows opens for a login item closes at once, and this one soon after.
    'start "Beckon" /min cmd.exe /d /c .\\launcher.cmd start --detach',
    "exit /b",
    ":keep",
    `type nul >${KEEP_ALIVE_FILE}`,
    ":watch",
    ...ifMoved,
    `(${program} start && exit /b 0) & goto crashed`,
    ":crashed",
    // cmd has no clock to count with, so the wait starts again with each hour.
    'if not "%hour%"=="%date%%time:~0,2%" set delay=1',
    'set "hour=%date%%time:~0,2%"',
    `if %delay% gtr ${LONGEST_WAIT_SECONDS} set delay=${LONGEST_WAIT_SECONDS}`,
    // `timeout` refuses to run without a keyboard. Pings are a second apart.
    "set /a pings=delay+1, delay*=2",
    "ping -n %pings% 127.0.0.1 >nul",
    `if exist ${KEEP_ALIVE_FILE} goto watch`,
    "",
  ].join("\r\n");
}

export function runKey(launcher: string, runner: Run = run): Omit<Extra, "label"> {
  const key = "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run";
  // conhost --headless, wscript and a hidden PowerShell would show no window at all, but security
  // products take each of them in this key for malware.
  const command = `"${launcher}" login`;
  const reg = (verb: string, ...rest: string[]) =>
    runner(["reg.exe", verb, key, "/v", "Beckon", ...rest]);
  const enabled = async () => (await reg("query")).ok;
  const change = async (verb: string, ...rest: string[]) => {
    const { ok, stderr } = await reg(verb, ...rest, "/f");
    if (!ok) throw new Error(stderr.trim());
  };
  return {
    place: `${key}\\Beckon`,
    async state() {
      const { ok, stdout } = await reg("query");
      if (!ok) return "absent";
      // reg prints the path in the console's code page, so only the end can be compared.
      return stdout.trimEnd().endsWith('" login') ? "installed" : "outdated";
    },
    install: async () => void (await change("add", "/t", "REG_SZ", "/d", command)),
    async remove() {
      if (await enabled()) await change("delete");
    },
  };
}
