import { normalize } from "node:path";
import type { CommandHooks } from "../agents/agent-setup.ts";
import { beckonPaths, userHome } from "../platform/paths.ts";
import { PLATFORM_SETUPS, type PlatformName } from "./platforms/current.ts";
import { SILENTLY, SUCCEEDING } from "./platforms/shared.ts";

export interface HookPlace {
  /** The hook script, as the agent's machine spells it. */
  hook: string;
  platform: PlatformName;
}

/**
 * The command in an agent's settings. It prints nothing but the reply, and succeeds even with the
 * hook deleted. Its text must never change: an agent may record the user's trust as a hash of it.
 */
export function hookCommand(
  agent: string,
  event: string,
  hooks: CommandHooks,
  { hook, platform }: HookPlace,
): string {
  return PLATFORM_SETUPS[platform].hookCommand(hook, `${agent} ${event}`, hooks);
}

/** What keeps cmd from reading the part of a command that is for other shells. */
const PAST_CMD = String.raw`(?:cd \. ; )?`;
const REPLY = String.raw`(?:echo\s+(?:'[^']*'|"[^"]*"|\{\})\s*(?:;|&&)\s*)?`;
const INTERPRETER = String.raw`(?:exec\s+)?(?:/usr/bin/env\s+)?(?:(?:/usr)?(?:/bin/)?(?:ba)?sh\s+)?`;
const SHELL_WORD = String.raw`(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;|&<>])+`;
/** Redirections and ways to succeed, then a comment. Any other command would be the user's own. */
const ENDING = String.raw`(?:[\s;|&]|[12]?>\s*(?:/dev/null|&[12])|true|:|exit 0)*(?:#.*)?`;

/**
 * Whether a command does nothing but run Beckon's hook for this agent: as `hookCommand` wrote it
 * for any folder and platform, or as a person or an agent has reformatted it.
 */
export function isHookCommand(command: unknown, agent: string): boolean {
  if (typeof command !== "string") return false;
  const args = String.raw`\s+["']?${agent}["']?(?:\s+["']?\w+["']?)?`;
  const inPowerShell = String.raw`try\s*\{\s*&\s*['"].*[\\/]hook\.cmd['"]${args}\s*\|\s*Out-Null\s*\}`;
  const powerShell = String.raw`^(?:powershell\S* [^"]*")?${REPLY}${inPowerShell}\s*catch\s*\{\s*\}`;
  if (new RegExp(`${powerShell}${ENDING}"?$`, "s").test(command.trim())) return true;

  const inSh = new RegExp(
    `^${PAST_CMD}${REPLY}${INTERPRETER}(${SHELL_WORD})${args}(${ENDING})$`,
    "s",
  );
  const [, word = "", ending = ""] = inSh.exec(command.trim()) ?? [];
  const path = word.replace(/['"]/g, "");
  const [, folder, isBatch] = /^(.*)[\\/]hook(\.cmd)?$/s.exec(path) ?? [];
  if (folder === undefined) return false;
  // Another tool's script may be named "hook" too, so its folder or Beckon's own ending must tell.
  const endsWith = (own: string) => ending.replace(/\s/g, "").startsWith(own.replace(/\s/g, ""));
  const endsAsWritten = endsWith(SILENTLY) || (isBatch !== undefined && endsWith(SUCCEEDING));
  return endsAsWritten || isBeckonFolder(folder);
}

function isBeckonFolder(folder: string): boolean {
  const isNamedForBeckon = /(^|[\\/$])\{?\.?beckon(-remote|_home)?\}?$/i.test(folder);
  const expanded = folder
    .replace(/^(~|\$HOME|\$\{HOME\})/, () => userHome())
    .replaceAll("\\ ", " ");
  return isNamedForBeckon || normalize(expanded) === beckonPaths().home;
}

/**
 * A machine may run a Beckon of its own and also report to one elsewhere. Each has its own hooks in
 * the same files, and leaves the other's alone.
 */
export type HookOwner = "local" | "remote";

/** The owner of a hook's path or command. */
export function hookOwnerOf(hook: string): HookOwner {
  return hook.includes("/.beckon-remote/") ? "remote" : "local";
}

export function ownHookOwner(): HookOwner {
  return hookOwnerOf(`${beckonPaths().home}/`);
}

export function isHookOf(owner: HookOwner, agent: string, command: unknown): boolean {
  return isHookCommand(command, agent) && hookOwnerOf(String(command)) === owner;
}

/** A rough test, for a file that cannot be parsed. */
export function mentionsHook(text: string, agent: string): boolean {
  return new RegExp(`/hook(\\.cmd)?\\S{0,6} ${agent} \\w+ `).test(text);
}
