import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { listFolder, readSmall } from "../system/files.ts";

const ROOT = resolve(import.meta.dirname, "../..");
/** Written last. A bundle that differs from it is made anew. */
const INDEX = "index";
/** The last of a disk is the database's. */
const LEAST_FREE_BYTES = 32 << 20;

/**
 * Beckon's code as a bundle under `home`, made once for each state of the source. Loading the hundreds of modules
 * themselves, with all that the packages export, would cost the watcher 6 MB for as long as it runs. Null if there is no room.
 */
export async function cachedBundle(home: string): Promise<string | null> {
  const bundles = join(home, "bundle");
  const folder = join(bundles, versionOfSource());
  const entry = join(folder, "main.js");
  if (readSmall(join(folder, INDEX))?.toString() === contentOf(folder)) return entry;
  fs.rmSync(bundles, { recursive: true, force: true });
  const { bavail, bsize } = fs.statfsSync(home);
  if (bavail * bsize < LEAST_FREE_BYTES) return null;
  const { outputs } = await Bun.build({
    entrypoints: [join(ROOT, "src/main.ts")],
    target: "bun",
    splitting: true,
    minify: { syntax: true, whitespace: true },
    plugins: [filesInPlace],
  });
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // The flush keeps a power cut from leaving an index of files that were never written.
  for (const output of outputs)
    fs.writeFileSync(join(folder, output.path), await output.text(), { mode: 0o600, flush: true });
  fs.writeFileSync(join(folder, INDEX), contentOf(folder), { mode: 0o600 });
  return entry;
}

function contentOf(folder: string): string {
  const names = listFolder(folder).filter((name) => name !== INDEX);
  return names
    .sort()
    .map((name) => `${name} ${fs.statSync(join(folder, name)).size}\n`)
    .join("");
}

/** What the code finds by its path, such as the helper programs, stays where it is. */
const filesInPlace: Bun.BunPlugin = {
  name: "files in place",
  setup(build) {
    // Only a single-file build loads these, and where packages share one node_modules their paths lead nowhere.
    build.onResolve({ filter: /node_modules\/node-notifier\/vendor\// }, ({ path }) => ({
      path,
      namespace: "unused",
    }));
    build.onLoad({ filter: /./, namespace: "unused" }, () => ({
      contents: "export default null",
      loader: "js",
    }));
    build.onLoad({ filter: /[\\/]traybin[\\/]|\.png$/ }, ({ path }) => ({
      contents: `export default ${JSON.stringify(path)}`,
      loader: "js",
    }));
    build.onLoad({ filter: /\.[jt]s$/ }, ({ path }) => {
      const text = fs.readFileSync(path, "utf8");
      const contents = text.replace(/import\.meta\.dirname/g, () => JSON.stringify(dirname(path)));
      return contents === text ? undefined : { contents };
    });
  },
};

/** npm gives every file of a package the same old date, so the time of the last change of status is what tells an upgrade. */
function versionOfSource(): string {
  const sources = fs
    .readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" })
    .map((name) => join("src", name));
  const files = [...sources, "package.json", "icons/pixmaps.json", "node_modules"];
  const changes = files.map(
    (file) => fs.statSync(join(ROOT, file), { throwIfNoEntry: false })?.ctimeMs,
  );
  return Bun.hash(`${Bun.version} ${ROOT} ${changes}`).toString(36);
}
