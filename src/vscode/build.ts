import { join } from "node:path";

/** Defined in a single-file build, which has no source to bundle. */
declare const EDITOR_SCRIPT: string | undefined;

/** extension/ as one script for the editor's Node. The text is the same wherever it is built. */
export async function editorScript(): Promise<string> {
  if (typeof EDITOR_SCRIPT !== "undefined") return EDITOR_SCRIPT;
  const { outputs } = await Bun.build({
    entrypoints: [join(import.meta.dirname, "extension", "extension.ts")],
    target: "node",
    format: "cjs",
    external: ["vscode"],
  });
  return ((await outputs[0]?.text()) ?? "").replace(/^\/\/ .*\.ts\n/gm, "");
}
