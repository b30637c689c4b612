import type { CommandHooks } from "../../agents/agent-setup.ts";
import type { Env } from "../../platform/platform.ts";

/** Ends a command of sh so that it prints nothing and never fails. */
export const SILENTLY = ">/dev/null 2>&1 || true";

/** Ends a command of sh or PowerShell so that it never fails. cmd passes it on as arguments. */
export const SUCCEEDING = "; exit 0";

/** Prints what the agent must find on stdout. sh and PowerShell read it alike. */
export function replyCommand({ reply }: CommandHooks): string {
  return reply ? `echo '${reply}'; ` : "";
}

/** The variables that decide where Beckon's files are. A login session has none of a shell's. */
export function keptVariables(env: Env): [name: string, value: string][] {
  return ["BECKON_HOME", "XDG_CONFIG_HOME"].flatMap((name) => {
    const value = env[name];
    return value ? [[name, value]] : [];
  });
}

/** The runtime and the script in a command that runs Beckon. A single-file build is both. */
export function filesOf(command: readonly string[]): string[] {
  return [...new Set([...command.slice(0, 1), ...command.slice(-1)])];
}
