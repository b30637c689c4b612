import { Failure } from "../system/errors.ts";
import { openTerminal } from "../terminals/open/open.ts";
import { writeLauncher } from "./launcher.ts";

/** Runs `beckon install` in a new terminal window, where it shows its change and asks. */
export function openSetup(): Promise<void> {
  return openTerminal({ command: [writeLauncher(), "install"], staysOpen: true }).catch(() => {
    throw new Failure("No terminal window could be opened.", "Run `beckon install` in a terminal.");
  });
}
