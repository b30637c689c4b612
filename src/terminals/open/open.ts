import { platform } from "../../platform/current.ts";
import { userHome } from "../../platform/paths.ts";
import { Failure } from "../../system/errors.ts";
import { findProgram } from "../../system/run.ts";
import { TERMINAL_VARIABLES } from "../place.ts";
import { commandLine, type TerminalJob } from "./job.ts";
import { LAUNCHERS } from "./launchers.ts";

/** Some terminals hand over to a server and exit, and others stay. One that fails ends sooner. */
const FAILS_WITHIN_MS = 1500;

/** Opens a window of the user's terminal on a job. Rejects with a Failure if none opens. */
export async function openTerminal(job: TerminalJob): Promise<void> {
  for (const command of LAUNCHERS[platform.name](job)) if (await opens(command)) return;
  throw new Failure("No terminal window could be opened", `Run: ${commandLine(job.command)}`);
}

async function opens([name = "", ...args]: readonly string[]): Promise<boolean> {
  const program = findProgram(name);
  if (!program) return false;
  // The new window is not inside the pane that Beckon was started in.
  const env = Object.entries(process.env).filter(([name]) => !TERMINAL_VARIABLES.includes(name));
  const terminal = Bun.spawn([program, ...args], {
    cwd: userHome(),
    env: Object.fromEntries(env),
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
  });
  terminal.unref();
  const staysOpen = Bun.sleep(FAILS_WITHIN_MS).then(() => true);
  return Promise.race([terminal.exited.then((code) => code === 0), staysOpen]);
}
