// For a session that no window shows.
import type { ProcessTable } from "../system/processes.ts";
import { waitFor } from "../system/wait.ts";
import { currentDesktop } from "./desktops/index.ts";
import { commandLine, type TerminalJob } from "./open/job.ts";
import { openTerminal } from "./open/open.ts";
import type { FocusResult } from "./place.ts";

/** How long a terminal that has opened gets to attach. */
const ATTACH_MS = 3000;
const IN_NEW_TERMINAL: FocusResult = {
  reached: "window",
  alone: true,
  where: "a new terminal",
  remedy: null,
};

/** Runs `focus`. If that finds a multiplexer with no client, it attaches one in a new terminal. */
export async function attachIfDetached(
  focus: () => Promise<FocusResult>,
  table: ProcessTable,
): Promise<FocusResult> {
  const detached = await focus();
  if (!detached.attach) return detached;
  const command = commandLine(detached.attach);
  if (!(await opens({ command: detached.attach }))) return { ...detached, command };
  const focusIfAttached = async () => {
    await table.refresh();
    const result = await focus();
    return !result.attach && result;
  };
  const result = await waitFor(focusIfAttached, { everyMs: 200, limitMs: ATTACH_MS });
  // A desktop that lets Beckon raise no window still puts a new one in front.
  if (result) return result.reached === "nothing" ? IN_NEW_TERMINAL : result;
  // It may be asking for a password.
  return {
    ...IN_NEW_TERMINAL,
    alone: false,
    remedy: `It has not attached yet: ${command}`,
    command,
  };
}

/** Opens a terminal on the command that attaches to a session, or resumes it. */
export async function reopen(job: TerminalJob, where: string): Promise<FocusResult> {
  if (await opens(job)) return IN_NEW_TERMINAL;
  const command = commandLineOf(job);
  return { reached: "nothing", where, remedy: `No window shows it. Run: ${command}`, command };
}

/** An agent finds a session to resume only from the folder that it ran in. */
export function commandLineOf({ command, cwd, startsAgent }: TerminalJob): string {
  const steps = startsAgent && cwd ? [["cd", cwd], command] : [command];
  return steps.map(commandLine).join(" && ");
}

async function opens(job: TerminalJob): Promise<boolean> {
  if (!currentDesktop()) return false;
  return openTerminal(job).then(
    () => true,
    () => false,
  );
}
