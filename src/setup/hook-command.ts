import type { CommandHooks } from "../agents/agent-setup.ts";
import { Failure } from "../system/errors.ts";
import { quotePowerShell, quoteSh } from "./quote.ts";

export interface HookPlace {
  /** The hook script, as the agent's machine spells it. */
  hook: string;
  platform: NodeJS.Platform;
}

/**
 * The command in an agent's settings: silent but for the reply, and successful even with the hook deleted.
 * Its text must never change, since Codex's trust is a hash of it.
 */
export function hookCommand(
  agent: string,
  event: string,
  hooks: CommandHooks,
  { hook, platform }: HookPlace,
): string {
  const reply = hooks.reply ? `echo '${hooks.reply}'; ` : "";
  const silent = `${agent} ${event} >/dev/null 2>&1 || true`;
  // With sh named, it is sh that reports a missing hook; fish would print that past the redirection.
  if (platform !== "win32") return `${reply}/bin/sh ${quoteSh(hook)} ${silent}`;

  const path = hook.replaceAll("\\", "/");
  if (hooks.windowsShell === "bash") return `${reply}${quoteSh(path)} ${silent}`;
  const script = `${reply}try { & ${quotePowerShell(path)} ${agent} ${event} | Out-Null } catch {}; exit 0`;
  if (hooks.windowsShell === "powershell") return script;

  // Where the shell is not known, this is a word that cmd, PowerShell and Git Bash all read alike.
  if (/[$`%\u201c-\u201e]/.test(path)) {
    throw new Failure(
      `${hook} cannot be quoted for every Windows shell`,
      "Set BECKON_HOME to a folder without $, ` or %.",
    );
  }
  return `powershell.exe -NoProfile -NonInteractive -Command "${script}"`;
}

/** Whether `hookCommand` made this command, for any folder and platform. */
export function isHookCommand(command: unknown, agent: string): boolean {
  const start = `(echo '[^']*'; )?`;
  const forms = [
    `${start}/bin/sh ['/].*/hook'? ${agent} \\w+ >/dev/null 2>&1 \\|\\| true`,
    `${start}'?[\\w/].*/hook\\.cmd'? ${agent} \\w+ >/dev/null 2>&1 \\|\\| true`,
    `(powershell\\.exe [^"]*")?${start}try \\{ & '.*/hook\\.cmd' ${agent} \\w+ \\| Out-Null \\} catch \\{\\}; exit 0"?`,
  ];
  return typeof command === "string" && new RegExp(`^(${forms.join("|")})$`, "s").test(command);
}

export function mentionsHook(text: string, agent: string): boolean {
  return new RegExp(`/hook(\\.cmd)?\\S{0,6} ${agent} \\w+ `).test(text);
}
