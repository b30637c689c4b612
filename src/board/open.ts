import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { platform } from "../platform/current.ts";
import { beckonPaths, userHome } from "../platform/paths.ts";
import type { Env } from "../platform/platform.ts";
import { writePrivate } from "../system/files.ts";
import { findProgram } from "../system/run.ts";
import type { CodeLimits } from "./access.ts";

const PATIENCE_MS = 2000;

/**
 * Opens the board at a new address. Other users can read an opener's arguments, so the code is
 * either good for this user alone, or reaches the browser through a private file. The first is
 * preferred, since a browser in a Snap or a Flatpak cannot read that file.
 */
export async function openBoard(
  newAddress: (limits: CodeLimits) => string | Promise<string>,
  env: Env = process.env,
): Promise<boolean> {
  // Under WSL the browser is a Windows program, and its connections are no Linux user's.
  const distro = env.WSL_DISTRO_NAME;
  const ownUserOnly = !!platform.isOwnConnection && !distro;
  const url = await newAddress({ ownUserOnly });
  if (ownUserOnly) return openInBrowser(url, env);
  const path = join(beckonPaths(env).home, "board.html");
  writePrivate(path, `<meta http-equiv="refresh" content="0; url=${Bun.escapeHTML(url)}">\n`);
  const file = pathToFileURL(path);
  return openInBrowser(distro ? `file://wsl.localhost/${distro}${file.pathname}` : file.href, env);
}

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
