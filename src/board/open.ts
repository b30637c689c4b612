import { type Env, userHome } from "../system/paths.ts";
import { findProgram } from "../system/run.ts";

const PATIENCE_MS = 2000;

/** Shows the address in the user's browser. False if no opener took it. */
export async function openInBrowser(url: string, env: Env = process.env): Promise<boolean> {
  for (const command of openers(url, env, process.platform))
    if (await launch(command, env)) return true;
  return false;
}

/** The commands to try, best first. */
export function openers(url: string, env: Env, platform: NodeJS.Platform): string[][] {
  // Unlike `cmd /c start`, this reads no `&` in the address as its own.
  const windows = ["rundll32.exe", "url.dll,FileProtocolHandler", url];
  if (platform === "win32") return [windows];
  const chosen = env.BROWSER ? [[env.BROWSER, url]] : [];
  if (platform === "darwin") return [...chosen, ["open", url]];
  if (env.WSL_DISTRO_NAME) return [...chosen, ["wslview", url], windows];
  // With no display, xdg-open would spend the code on a text browser that nobody sees.
  return env.DISPLAY || env.WAYLAND_DISPLAY
    ? [...chosen, ["xdg-open", url], ["gio", "open", url]]
    : chosen;
}

/** An opener can become the browser itself, so one that is still running has succeeded and is left to run. */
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
