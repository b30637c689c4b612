import { waitFor } from "../../src/system/wait.ts";

/** What the smoke test cannot do alike on Linux, macOS and Windows. */
export interface System {
  /** Readies the desktop. It may change the variables of this process. */
  prepare?(): Promise<void>;
  finish?(): Promise<void>;
  /** Starts the login item, as a login would. */
  logIn(): Promise<void>;
  /** Each shell that an agent may run its hook in, as the words before the command. */
  shells: readonly string[][];
  /** The icon's text, as the desktop and not Beckon tells it. */
  iconText(): Promise<string>;
  /** Opens each terminal on a script that holds `command`, with its output sent to `file`. */
  terminals: Record<string, (command: readonly string[], file: string) => Promise<void>>;
  /** Presence holds only while someone is at the machine. */
  pressKey(): Promise<unknown>;
  screenshot(file: string): Promise<unknown>;
  /** The checks that this system's runner is not known to allow. They only report. */
  unsure: readonly string[];
}

/** Runs a program to its end, and gives its output or throws. */
export async function succeed(command: readonly string[], input = ""): Promise<string> {
  const child = Bun.spawn([...command], {
    env: process.env,
    stdin: Buffer.from(input),
    stderr: "pipe",
    timeout: 300_000,
  });
  const [stdout, stderr] = await Promise.all([child.stdout.text(), child.stderr.text()]);
  if ((await child.exited) !== 0) throw new Error(`${command.join(" ")}\n${stdout}${stderr}`);
  return stdout.trim();
}

/** Starts a program that stays, or that leaves one behind. */
export function launch(command: readonly string[]): void {
  Bun.spawn([...command], { env: process.env, stdio: ["ignore", "ignore", "ignore"] }).unref();
}

/** Waits for an answer. An error counts as none yet, and the last one is the cause of a failure. */
export async function until<T>(what: string, ask: () => Promise<T | false | null>): Promise<T> {
  let cause = "";
  const askOnce = () =>
    ask().catch((error) => {
      cause = `: ${error}`;
      return null;
    });
  const answer = await waitFor(askOnce, { everyMs: 250, limitMs: 60_000 });
  if (!answer) throw new Error(`waited in vain for ${what}${cause}`);
  return answer;
}
