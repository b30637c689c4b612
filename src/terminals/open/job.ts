import { plain } from "../../sessions/words.ts";
import { quotePowerShell, quoteSh } from "../../system/quote.ts";

/** What a new terminal window is to run. */
export interface TerminalJob {
  command: readonly string[];
  cwd?: string | null | undefined;
  /**
   * The command starts an agent. It is shown first and waits for Enter, and then runs in the user's
   * own shell, whose start-up files hold the agent's PATH and keys.
   */
  startsAgent?: boolean | undefined;
  /** The window stays after the command has succeeded. After a failure it always does. */
  staysOpen?: boolean | undefined;
}

const CONFIRM = "Press Enter to run it, or close this window.";
const CLOSE = "Press Enter to close.";

/** The command as the user would type it into a POSIX shell. */
export function commandLine(command: readonly string[]): string {
  return command.map(quoteSh).join(" ");
}

export function shScript({ command, cwd, startsAgent, staysOpen }: TerminalJob): string {
  const line = commandLine(command);
  const steps = cwd ? [`cd -- ${quoteSh(cwd)}`] : [];
  if (startsAgent) {
    steps.push(`printf '%s\\n\\n%s ' ${commandLine([plain(line, 2000), CONFIRM])}`, "read -r _");
    steps.push(`"\${SHELL:-/bin/sh}" -i -c ${quoteSh(line)}`);
  } else steps.push(line);
  const wait = `{ printf '\\n%s' ${quoteSh(CLOSE)}; read -r _; }`;
  return `${steps.join(" && ")}${staysOpen ? ";" : " ||"} ${wait}; exit 0`;
}

export function powerShellScript({ command, cwd, startsAgent, staysOpen }: TerminalJob): string {
  const steps = ["$ErrorActionPreference = 'Stop'"];
  if (cwd) steps.push(`Set-Location -LiteralPath ${quotePowerShell(cwd)}`);
  if (startsAgent) {
    steps.push(`Write-Host ${quotePowerShell(plain(command.join(" "), 2000))}`);
    steps.push(`Read-Host ${quotePowerShell(CONFIRM)} | Out-Null`);
  }
  steps.push(`& ${command.map(quotePowerShell).join(" ")}`);
  if (!staysOpen) steps.push("if ($LASTEXITCODE -eq 0) { exit }");
  return `try { ${steps.join("; ")} } catch { Write-Host $_ }; Read-Host ${quotePowerShell(CLOSE)}`;
}
