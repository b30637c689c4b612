import { join, resolve } from "node:path";

export type Env = Readonly<Record<string, string | undefined>>;

export interface Paths {
  /** The private folder of everything but the settings. */
  home: string;
  config: string;
  endpoint: string;
  database: string;
  log: string;
  /** The agents' folders that `install` has used. */
  profiles: string;
}

export function userHome(env: Env = process.env): string {
  return (
    (process.platform === "win32" ? env.USERPROFILE : env.HOME) ||
    process.getBuiltinModule("node:os").homedir()
  );
}

/** Where Beckon's own files are: all under BECKON_HOME, else where the platform expects them. */
export function beckonPaths(
  env: Env = process.env,
  platform: NodeJS.Platform = process.platform,
): Paths {
  const [settings, home] = folders(env, platform);
  return {
    home,
    config: join(settings, "config.json"),
    endpoint: join(home, "endpoint.json"),
    database: join(home, "beckon.db"),
    log: join(home, "beckon.log"),
    profiles: join(home, "profiles.json"),
  };
}

function folders(env: Env, platform: NodeJS.Platform): [settings: string, state: string] {
  const both = (folder: string): [string, string] => [folder, folder];
  const user = userHome(env);
  if (env.BECKON_HOME) return both(resolve(env.BECKON_HOME));
  if (platform === "darwin") return both(join(user, "Library", "Application Support", "Beckon"));
  if (platform === "win32")
    return both(join(env.LOCALAPPDATA || join(user, "AppData", "Local"), "Beckon"));
  // XDG_STATE_HOME is ignored: shells set it and login items do not see it, and both must find one endpoint.
  return [
    join(env.XDG_CONFIG_HOME || join(user, ".config"), "beckon"),
    join(user, ".local", "state", "beckon"),
  ];
}
