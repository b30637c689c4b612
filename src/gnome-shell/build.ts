import { join } from "node:path";

/** The text of extension.js: extension/ as one JavaScript module that GNOME Shell can load. */
export async function buildExtension(): Promise<string> {
  const entry = join(import.meta.dirname, "extension", "extension.ts");
  const { outputs } = await Bun.build({
    entrypoints: [entry],
    external: ["gi://*", "resource://*"],
  });
  const code = (await Promise.all(outputs.map((output) => output.text()))).join("");
  // The bundler names each source by its path from the current folder. Without those comments the
  // text is the same wherever it is built, so that an installed copy can be compared with it.
  return code.replace(/^\/\/ .*\.ts\n/gm, "");
}
