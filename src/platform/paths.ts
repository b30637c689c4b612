// Every command needs these, and loading the whole Platform would double its start-up time.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Env } from "./platform.ts";

export const SOCKET_FILE = "hook.sock";

export interface Paths {
  /** The private folder of everything but the settings. */
  home: string;
  config: string;
  endpoint: string;
  /** Where the hook and the plugins reach the watcher. Unlike a port, nobody else can take it. */
  socket: string;
  database: string;
  log: string;
  /** The agents' folders that `install` has used. */
  profiles: string;
}

export function userHome(env: Env = process.env): string {
  return (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
}

/** Where Beckon's own files are: all under BECKON_HOME, else where the platform expects them. */
export function beckonPaths(env: Env = process.env): Paths {
  const chosen = env.BECKON_HOME && resolve(env.BECKON_HOME);
  const { settings, state: home } = chosen
    ? { settings: chosen, state: chosen }
    : usualFolders(userHome(env), env);
  return {
    home,
    config: join(settings, "config.json"),
    endpoint: join(home, "endpoint.json"),
    socket: join(home, SOCKET_FILE),
    database: join(home, "beckon.db"),
    log: join(home, "beckon.log"),
    profiles: join(home, "profiles.json"),
  };
}

function usualFolders(home: string, env: Env): { settings: string; state: string } {
  const both = (folder: string) => ({ settings: folder, state: folder });
  if (process.platform === "darwin")
    return both(join(home, "Library", "Application Support", "Beckon"));
  if (process.platform === "win32")
    return both(join(env.LOCALAPPDATA || join(home, "AppData", "Local"), "Beckon"));
  return {
    settings: join(env.XDG_CONFIG_HOME || join(home, ".config"), "beckon"),
    // Shells set XDG_STATE_HOME and login items do not see it. Both must find one endpoint, so it
    // is ignored.
    state: join(home, ".local", "state", "beckon"),
  };
}
