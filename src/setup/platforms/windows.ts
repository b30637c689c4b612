import type { CommandHooks } from "../../agents/agent-setup.ts";
import { userHome } from "../../platform/paths.ts";
import type { Env } from "../../platform/platform.ts";
import { Failure } from "../../system/errors.ts";
import { escapeBatch, quotePowerShell, quoteSh } from "../../system/quote.ts";
import { findProgram, type Run, run } from "../../system/run.ts";
import { WINDOWS_HOOK, windowsHookCommand } from "../hook-windows.ts";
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

function launcherText(command: readonly string[], env: Env): string {
  const quote = (text: string) => `"${escapeBatch(text, env.USERPROFILE ?? userHome(env))}"`;
  return [
    "@echo off",
    "setlocal DisableDelayedExpansion",
    ...keptVariables(env).map(([name, value]) => `set ${quote(`${name}=${value}`)}`),
    'cd /d "%~dp0"',
    ...filesOf(command).map((file) => `if not exist ${quote(file)} goto moved`),
    // The exit is on the same line because the file may be rewritten meanwhile, and cmd would go on
    // reading at its old offset.
    `${command.map(quote).join(" ")} %* & exit /b`,
    ":moved",
    "beckon %*",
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
