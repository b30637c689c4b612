import { platform } from "../platform/current.ts";
import { userHome } from "../platform/paths.ts";
import type { Env } from "../platform/platform.ts";
import { findProgram } from "../system/run.ts";

const PATIENCE_MS = 2000;

/** Shows the address in the user's browser. False if no opener took it. */
export async function openInBrowser(url: string, env: Env = process.env): Promise<boolean> {
  for (const command of platform.openers(url, env)) if (await launch(command, env)) return true;
  return false;
}

/**
 * An opener can become the browser itself, so one that is still running has succeeded and is left
 * to run.
 */
async function launch([name = "", ...args]: string[], env: Env): Promise<boolean> {
  const program = findProgram(name, env.PATH);
  if (!program) return false;
  let timer: Timer | undefined;
  try {
    const child = Bun.spawn([program, ...args], {
      env,
      cwd: userHome(env),
      stdio: ["ignore", "ignore", "ignore"],
      detached: true,
    });
    const running = new Promise<number>((resolve) => {
      timer = setTimeout(resolve, PATIENCE_MS, 0);
    });
    const code = await Promise.race([child.exited, running]);
    child.unref();
    return code === 0;
  } catch {
    return false;
  } finally {
    clearTimeout(timer);
  }
}
