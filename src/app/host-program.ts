import { join } from "node:path";

/** Defined in a single-file build, which has no source to bundle. */
declare const HOST_PROGRAM: string | undefined;

/** The remote engine as one script, which is what `beckon remote` copies to a host. */
export async function hostProgram(): Promise<string> {
  if (typeof HOST_PROGRAM !== "undefined") return HOST_PROGRAM;
  const { outputs } = await Bun.build({
    entrypoints: [join(import.meta.dirname, "host-main.ts")],
    target: "bun",
    // Names stay, so that a stack in the host's log can be read.
    minify: { syntax: true },
  });
  return (await outputs[0]?.text()) ?? "";
}
