import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Terminal } from "../layers.ts";

export const jetbrains: Terminal = {
  name: "a JetBrains IDE",
  process:
    /^(idea|pycharm|webstorm|phpstorm|goland|clion|rider|rubymine|rustrover|datagrip|studio)(64)?$/,
  claims: (env) => env.TERMINAL_EMULATOR === "JetBrains-JediTerm",
  remedy:
    "JetBrains IDEs let no other program choose a terminal tab. Pick it in the Terminal tool window.",
  project: ({ cwd }) => cwd && projectOf(cwd),
};

function projectOf(folder: string): string | null {
  if (existsSync(join(folder, ".idea"))) return folder;
  return dirname(folder) === folder ? null : projectOf(dirname(folder));
}
