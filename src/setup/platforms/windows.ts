import type { CommandHooks } from "../../agents/agent-setup.ts";
import { userHome } from "../../platform/paths.ts";
import type { Env } from "../../platform/platform.ts";
import { Failure } from "../../system/errors.ts";
import { escapeBatch, quotePowerShell, quoteSh } from "../../system/quote.ts";
import { findProgram, type Run, run } from "../../system/run.ts";
import { WINDOWS_HOOK, windowsHookCommand } from "../hook-windows.ts";
import { KEEP_ALIVE_FILE, LONGEST_WAIT_SECONDS } from "../keep-alive.ts";
import type { LoginItem, PlatformSetup } from "./platform-setup.ts";
import { filesOf, keptVariables, replyCommand, SILENTLY } from "./shared.ts";

export const windowsSetup: PlatformSetup = {
  hookFile: "hook.cmd",
  hookFiles: () => ({
    "hook.js": WINDOWS_HOOK,
    "hook.toml": "# Stands in for the bunfig.toml of the agent's folder.\n",
    "hook.cmd": windowsHookCommand(process.execPath, userHome()),
  }),
  hookNeeds: [],
  hookCommand,
  inAgentShell: (command, { windowsShell }) =>
    windowsShell === "bash" ? [gitBash(), "-c", command] : [...POWERSHELL, command],
  editors: ["notepad.exe"],
  editorCommand: (editor, file) => [...POWERSHELL, `& ${editor} ${quotePowerShell(file)}`],
  launcherFile: "launcher.cmd",
  launcherText,
  loginItem: runKey,
};

const POWERSHELL = ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command"];

function hookCommand(hook: string, args: string, hooks: CommandHooks): string {
  const reply = replyCommand(hooks);
  const path = hook.replaceAll("\\", "/");
  if (hooks.windowsShell === "bash") return `${reply}${quoteSh(path)} ${args} ${SILENTLY}`;
  const script = `${reply}try { & ${quotePowerShell(path)} ${args} | Out-Null } catch {}; exit 0`;
  if (hooks.windowsShell === "powershell") return script;

  // The shell is not known, so the script must be one word that cmd, PowerShell and Git Bash all
  // read alike.
  const isSpecialToSomeShell = /[$`%\u201c-\u201e]/.test(path);
  if (isSpecialToSomeShell) {
    throw new Failure(
      `${hook} cannot be quoted for every Windows shell`,
      "Set BECKON_HOME to a folder without $, ` or %.",
    );
  }
  return `${POWERSHELL.join(" ")} "${script}"`;
}

/** The bash.exe on PATH is often WSL's. Git's own lies beside its cmd folder. */
function gitBash(): string {
  const git = findProgram("git");
  return git?.replace(/(cmd|mingw64\\bin)\\git\.exe$/i, "bin\\bash.exe") ?? "bash.exe";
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
    'if "%~1 %~2"=="start " goto login',
    ...ifMoved,
    `${program} %* & exit /b`,
    ":moved",
    "beckon %*",
    "exit /b",
    ":login",
    `type nul >${KEEP_ALIVE_FILE}`,
    ":watch",
    ...ifMoved,
    `(${program} start && exit /b 0) & goto crashed`,
    ":crashed",
    // cmd has no clock to count with, so the wait starts afresh with each hour.
    'if not "%hour%"=="%date%%time:~0,2%" set delay=1',
    'set "hour=%date%%time:~0,2%"',
    `if %delay% gtr ${LONGEST_WAIT_SECONDS} exit /b 1`,
    // `timeout` refuses to run without a keyboard. Pings are a second apart.
    "set /a pings=delay+1, delay*=2",
    "ping -n %pings% 127.0.0.1 >nul",
    `if exist ${KEEP_ALIVE_FILE} goto watch`,
    "",
  ].join("\r\n");
}

export function runKey(launcher: string, runner: Run = run): LoginItem {
  const key = "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run";
  // A headless console host gives a console program no window.
  const command = `conhost.exe --headless cmd.exe /d /c call "${launcher}" start`;
  const reg = (verb: string, ...rest: string[]) =>
    runner(["reg.exe", verb, key, "/v", "Beckon", ...rest]);
  const enabled = async () => (await reg("query")).ok;
  const change = async (verb: string, ...rest: string[]) => {
    const { ok, stderr } = await reg(verb, ...rest, "/f");
    if (!ok) throw new Error(stderr.trim());
  };
  return {
    place: `${key}\\Beckon`,
    enabled,
    exists: enabled,
    add: () => change("add", "/t", "REG_SZ", "/d", command),
    async remove() {
      if (await enabled()) await change("delete");
    },
  };
}
