import type { CommandHooks } from "../agents/agent-setup.ts";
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
