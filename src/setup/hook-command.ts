import { normalize } from "node:path";
import type { CommandHooks } from "../agents/agent-setup.ts";
import { beckonPaths, userHome } from "../platform/paths.ts";
import { readText } from "../system/files.ts";
import { PLATFORM_SETUPS, type PlatformName } from "./platforms/current.ts";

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

const HOOK_NAME = /[\\/]hook(\.cmd)?$/;
/** In the first lines of every Beckon's hook. */
const SCRIPT_MARK = "Posts an agent's event to Beckon";

/**
 * Whether a command does nothing but run a Beckon's hook for this agent: as `hookCommand` wrote it
 * for any platform, or as a person or an agent has reformatted it.
 */
export function isHookCommand(command: unknown, agent: string): boolean {
  const script = hookScriptIn(command, agent);
  return script !== undefined && isBeckonScript(script);
}

/** The script named "hook" that a command runs for this agent, whichever tool's it is. */
export function hookScriptIn(command: unknown, agent: string): string | undefined {
  if (typeof command !== "string") return undefined;
  const args = String.raw`\s+["']?${agent}["']?(?:\s+["']?\w+["']?)?`;
  const inPowerShell = String.raw`try\s*\{\s*&\s*['"](.*)['"]${args}\s*\|\s*Out-Null\s*\}`;
  const powerShell = String.raw`^(?:powershell\S* [^"]*")?${REPLY}${inPowerShell}\s*catch\s*\{\s*\}`;
  const sh = `^${PAST_CMD}${REPLY}${INTERPRETER}(${SHELL_WORD})${args}`;
  const quoted = new RegExp(`${powerShell}${ENDING}"?$`, "s").exec(command.trim())?.[1];
  const word = new RegExp(`${sh}${ENDING}$`, "s").exec(command.trim())?.[1];
  const path =
    quoted?.replace(/(['\u2018-\u201b])\1/g, "$1") ??
    word?.replace(/'([^']*)'|"([^"]*)"|\\(\W)/g, "$1$2$3");
  return path && HOOK_NAME.test(path) ? path : undefined;
}

/** Another tool's script may be named "hook" too, so its place or its text must tell. */
function isBeckonScript(script: string): boolean {
  const path = script.replace(/^(~|\$HOME|\$\{HOME\})/, () => userHome());
  const folder = path.replace(HOOK_NAME, "");
  if (normalize(folder) === beckonPaths().home) return true;
  // On Windows, hook.cmd only starts hook.js.
  const text = readText(path.replace(/\.cmd$/, ".js"));
  if (text) return text.includes(SCRIPT_MARK);
  // The script was deleted, or is on another machine.
  return /(^|[\\/$])\{?\.?beckon(-remote|_home)?\}?$/i.test(folder);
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
