import { basename, join } from "node:path";

/** The files that the browser loads, by name. As plain JSON, a single-file build can hold them. */
export type PageFiles = Record<string, { type: string; base64: string }>;

/** Bundles page/index.html with all that it refers to, in memory. */
export async function buildPage(): Promise<PageFiles> {
  const { outputs } = await Bun.build({
    entrypoints: [join(import.meta.dirname, "page", "index.html")],
    target: "browser",
    publicPath: "/board/",
  });
  const files: PageFiles = {};
  for (const output of outputs) {
    const base64 = Buffer.from(await output.arrayBuffer()).toBase64();
    files[basename(output.path)] = { type: output.type, base64 };
  }
  return files;
}
