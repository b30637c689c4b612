import { beckonPaths } from "../platform/paths.ts";
import { Failure } from "../system/errors.ts";
import { findProgram } from "../system/run.ts";
import { writeLauncher } from "./launcher.ts";
import { platformSetup } from "./platforms/current.ts";

/** Runs `beckon install` in a new terminal window, where it shows its change and asks. */
export async function openSetup(): Promise<void> {
  for (const command of platformSetup.terminalCommands(writeLauncher())) {
    if (await opens(command)) return;
  }
  throw new Failure("No terminal window could be opened.", "Run `beckon install` in a terminal.");
}

async function opens([name = "", ...args]: readonly string[]): Promise<boolean> {
  const program = findProgram(name);
  if (!program) return false;
  const terminal = Bun.spawn([program, ...args], {
    cwd: beckonPaths().home,
    // Bun's default is the environment at its start, which still holds the engine's flags.
    env: process.env,
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
  });
  terminal.unref();
  // Some terminals hand over to a server and exit, and others stay. One that fails does so at once.
  const staysOpen = Bun.sleep(1500).then(() => true);
  return Promise.race([terminal.exited.then((code) => code === 0), staysOpen]);
}
