import { resolve } from "node:path";

/**
 * The argv that runs this Beckon from any folder, without reading that folder's .env or
 * bunfig.toml.
 */
export function selfCommand(): string[] {
  // A single-file build has both turned off when it is compiled.
  if (Bun.isStandaloneExecutable) return [process.execPath];
  const bin = resolve(import.meta.dirname, "../../bin");
  return [
    process.execPath,
    "--no-env-file",
    `--config=${resolve(bin, "bunfig.toml")}`,
    resolve(bin, "beckon.js"),
  ];
}
