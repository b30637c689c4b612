import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { spawnable } from "./batch.ts";
import { messageOf } from "./errors.ts";

export interface RunOptions {
  timeoutMs?: number;
  /** Added to Beckon's own environment; undefined removes a variable. */
  env?: Record<string, string | undefined>;
  cwd?: string;
  input?: string;
}

export interface RunResult {
  ok: boolean;
  /** Null when the program is missing, could not start, or was ended at a limit. */
  code: number | null;
  stdout: string;
  stderr: string;
  missing: boolean;
}

export type Run = (command: readonly string[], options?: RunOptions) => Promise<RunResult>;

/** The one way to run a program: an argument list, a time limit, no shell. It never throws. */
export const run: Run = async (
  [name = "", ...args],
  { timeoutMs = 3000, env, cwd, input } = {},
) => {
  const program = findProgram(name, env?.PATH);
  if (!program)
    return { ok: false, code: null, stdout: "", stderr: `${name} is not installed`, missing: true };
  let timer: Timer | undefined;
  try {
    const child = Bun.spawn({
      ...spawnable([program, ...args]),
      cwd,
      env: { ...process.env, ...env },
      stdin: input === undefined ? "ignore" : Buffer.from(input),
      stdout: "pipe",
      stderr: "pipe",
      maxBuffer: 16 << 20,
      windowsHide: true,
    });
    // A grandchild can hold the pipes open after the child is gone, so the limit covers reading
    // too.
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        child.kill("SIGKILL");
        reject(new Error(`${name} took longer than ${timeoutMs} ms`));
      }, timeoutMs);
    });
    const [stdout, stderr] = await Promise.race([
      Promise.all([child.stdout.text(), child.stderr.text(), child.exited]),
      late,
    ]);
    return { ok: child.exitCode === 0, code: child.exitCode, stdout, stderr, missing: false };
  } catch (error) {
    return { ok: false, code: null, stdout: "", stderr: messageOf(error), missing: false };
  } finally {
    clearTimeout(timer);
  }
};

/** Looks on PATH, then where a shell would: a login item starts without the shell's PATH. */
export function findProgram(name: string, path: string = process.env.PATH ?? ""): string | null {
  const folders = [path, ...usualFolders()].filter(Boolean);
  return Bun.which(name, { PATH: folders.join(delimiter) });
}

function usualFolders(): string[] {
  const own = [".local/bin", ".cargo/bin", ".nix-profile/bin"];
  const shared = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin"];
  // Where paths begin with a drive, these would name folders that any user may create.
  const isFullPath = (folder: string) => resolve(folder) === folder;
  return [...own.map((folder) => join(homedir(), folder)), ...shared.filter(isFullPath)];
}
