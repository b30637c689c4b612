// The command in an agent's settings on Windows, where cmd, PowerShell or Git Bash may run it.
import type { CommandHooks } from "../agents/agent-setup.ts";
import { Failure } from "../system/errors.ts";
import { quotePowerShell, quoteSh } from "../system/quote.ts";
import { replyCommand, SILENTLY, SUCCEEDING } from "./platforms/shared.ts";

export function commandForWindows(hook: string, args: string, hooks: CommandHooks): string {
  const reply = replyCommand(hooks);
  const path = hook.replaceAll("\\", "/");
  switch (hooks.windowsShell) {
    case "bash":
      return `${reply}${quoteSh(path)} ${args} ${SILENTLY}`;
    case "powershell":
      return `${reply}try { & ${quotePowerShell(path)} ${args} | Out-Null } catch {}; exit 0`;
    case "cmd":
      // The other shells stop at the "#". To cmd, all before it is a folder that does not exist.
      return `cd . ; ${reply}${forAnyShell(path, args)} # 2>NUL & ${forCmd(hook, args, hooks)}`;
    case undefined:
      return `${reply}${forAnyShell(path, args)}`;
  }
}

/**
 * PowerShell takes a word that begins with a quote for mere text, so only the folders that need
 * quotes get them. It has no comment and begins with the program, since an agent may put it into a
 * pipeline in braces.
 */
function forAnyShell(path: string, args: string): string {
  const names = path.split("/").map((name) => {
    if (/^[\w.:-]*$/.test(name)) return name;
    const isReadInDoubleQuotes = /[$`\u201c-\u201e]/.test(name);
    if (!isReadInDoubleQuotes) return `"${name}"`;
    if (/['\u2018-\u201b&]/.test(name)) throw unquotable(path);
    return `'${name}'`;
  });
  return `${names.join("/")} ${args} ${SUCCEEDING}`;
}

/** Some agents hand cmd each `"` as `\"`, which it cannot read. `cd` needs no quotes. */
function forCmd(hook: string, args: string, { reply }: CommandHooks): string {
  if (hook.includes("%")) throw unquotable(hook);
  const folder = hook.replace(/[\\/][^\\/]*$/, "").replace(/[&^()]/g, "^$&");
  const run = `cd /d ${folder} 2>NUL && .\\hook.cmd ${args} 2>NUL`;
  return `${reply ? `echo ${reply}& ` : ""}${run} & exit 0`;
}

function unquotable(hook: string): Failure {
  return new Failure(
    `${hook} cannot be quoted for every Windows shell`,
    "Set BECKON_HOME to a folder without $, ` or %.",
  );
}
