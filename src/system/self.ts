import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";

/** A package manager's folder for one version, and its link that always leads to the latest. */
const VERSIONED_FOLDERS: readonly [folder: RegExp, link: string][] = [
  // Homebrew
  [/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/"],
  // Scoop
  [/([\\/]apps[\\/][^\\/]+[\\/])[^\\/]+(?=[\\/][^\\/]+$)/, "$1current"],
];

let ownProgram: string | undefined;

/** The running program, by a path that an upgrade does not leave behind. */
export function programPath(): string {
  ownProgram ??= lastingPath(process.execPath);
  return ownProgram;
}

export function lastingPath(program: string): string {
  const links = VERSIONED_FOLDERS.map(([folder, link]) => program.replace(folder, link));
  const leadsHere = (link: string) =>
    link !== program && existsSync(link) && realpathSync(link) === realpathSync(program);
  return links.find(leadsHere) ?? program;
}

/**
 * The argv that runs this Beckon from any folder, without reading that folder's .env or
 * bunfig.toml.
 */
export function selfCommand(): string[] {
  // A single-file build has both turned off when it is compiled.
  if (Bun.isStandaloneExecutable) return [programPath()];
  const bin = resolve(import.meta.dirname, "../../bin");
  return [
    programPath(),
    "--no-env-file",
    `--config=${resolve(bin, "bunfig.toml")}`,
    resolve(bin, "beckon.js"),
  ];
}
