import { folderHolding } from "../../watch/project-files.ts";
import type { Terminal } from "../layers.ts";

export const jetbrains: Terminal = {
  name: "a JetBrains IDE",
  process:
    /^(idea|pycharm|webstorm|phpstorm|goland|clion|rider|rubymine|rustrover|datagrip|studio)(64)?$/,
  claims: (env) => env.TERMINAL_EMULATOR === "JetBrains-JediTerm",
  remedy:
    "JetBrains IDEs let no other program choose a terminal tab. Pick it in the Terminal tool window.",
  project: ({ cwd }) => (cwd ? projectOf(cwd) : null),
};

const LIMIT_MS = 1000;
const searches = new Map<string, Promise<string | null>>();

/** A folder that does not answer is searched once, and holds up no jump. */
function projectOf(folder: string): Promise<string | null> {
  const search = searches.getOrInsertComputed(folder, () =>
    folderHolding(".idea", folder).finally(() => searches.delete(folder)),
  );
  return Promise.race([search, Bun.sleep(LIMIT_MS).then(() => null)]);
}
