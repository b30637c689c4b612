import { join } from "node:path";

/** Defined in a single-file build, which has no source to bundle. */
declare const FAR_PROGRAM: string | undefined;

/** The far end as one script, which is what `beckon remote` copies to a host. */
export async function farProgram(): Promise<string> {
  if (typeof FAR_PROGRAM !== "undefined") return FAR_PROGRAM;
  const { outputs } = await Bun.build({
    entrypoints: [join(import.meta.dirname, "far-main.ts")],
    target: "bun",
    // Names stay, so that a stack in the host's log can be read.
    minify: { syntax: true },
  });
  return (await outputs[0]?.text()) ?? "";
}
