// Compiles single-file programs: bun run build [--out FOLDER] [TARGET...]
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { hostProgram } from "../src/app/host-program.ts";
import { buildPage } from "../src/board/build-page.ts";
import { buildExtension } from "../src/gnome-shell/build.ts";
import { editorScript } from "../src/vscode/build.ts";

const TARGETS = ["linux-x64", "linux-arm64", "darwin-arm64", "darwin-x64", "windows-x64"] as const;

const root = resolve(import.meta.dirname, "..");
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: { type: "string", default: join(root, "dist") } },
});
const unknown = positionals.find((name) => !TARGETS.some((target) => target === name));
if (unknown) {
  console.error(`Unknown target "${unknown}". The targets are ${TARGETS.join(", ")}.`);
  process.exit(2);
}

for (const target of TARGETS.filter(
  (name) => positionals.length === 0 || positionals.includes(name),
)) {
  const outfile = resolve(
    values.out,
    `beckon-${target}${target.startsWith("windows") ? ".exe" : ""}`,
  );
  await Bun.build({
    entrypoints: [join(root, "src/main.ts")],
    format: "esm",
    // Each command's code stays a file of its own inside, and is parsed only when it is called.
    splitting: true,
    minify: { syntax: true },
    define: {
      BUILT_PAGE: JSON.stringify(await buildPage()),
      HOST_PROGRAM: JSON.stringify(await hostProgram()),
      EDITOR_SCRIPT: JSON.stringify(await editorScript()),
      BUILT_EXTENSION: JSON.stringify(await buildExtension()),
    },
    compile: { target: `bun-${target}`, outfile, autoloadDotenv: false, autoloadBunfig: false },
  });
  console.log(`${outfile} (${Math.round(Bun.file(outfile).size / 2 ** 20)} MB)`);
}
