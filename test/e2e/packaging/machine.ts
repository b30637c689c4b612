// A newcomer's machine: an empty home, one runtime, and a registry on loopback that serves the lockfile's packages from npm's cache.
import * as fs from "node:fs";
import { userInfo } from "node:os";
import { basename, join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";
import { execute } from "../../setup/support.ts";
import { tempFolder } from "../../support/beckon.ts";

export const ROOT = resolve(import.meta.dirname, "../../..");
const CACHE = process.env.BECKON_TEST_NPM_CACHE || join(userInfo().homedir, ".npm");
const RUNTIMES = ["node", "nodejs", "npm", "npx", "bun", "bunx"];

/** `runtime` is "npm" for Node with npm, "bun" for Bun, or null for neither. */
export function machine(runtime) {
  const home = tempFolder();
  const registry = serveRegistry();
  const env = {
    HOME: home,
    PATH: [join(home, "prefix", "bin"), programsWith(runtime)].join(":"),
    npm_config_registry: registry,
    npm_config_prefix: join(home, "prefix"),
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
    BUN_CONFIG_REGISTRY: registry,
    BUN_INSTALL: join(home, "prefix"),
  };
  async function succeed(command, cwd = home) {
    const { code, stdout, stderr } = await execute(["/usr/bin/env", ...command], { env, cwd });
    expect(code, `${command.join(" ")}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  }
  return { home, env, succeed };
}

/** The project as a fresh clone has it. */
export async function freshCheckout() {
  const folder = join(tempFolder(), "beckon");
  const { stdout } = await execute(
    ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"],
    { cwd: ROOT },
  );
  for (const file of stdout.split("\0"))
    if (file && fs.existsSync(join(ROOT, file))) fs.cpSync(join(ROOT, file), join(folder, file));
  return folder;
}

/** A folder that tries to steer what is started in it. `touched` lists what took effect. */
export function hostileFolder() {
  const folder = tempFolder();
  const files = {
    ".env": `BECKON_HOME=${folder}/touched-env\n`,
    "bunfig.toml": 'preload = ["./preload.js"]\n',
    "preload.js": `require("fs").writeFileSync("${folder}/touched-bunfig", "");\n`,
    "traybin/tray_linux_release": `#!/bin/sh\n: >"${folder}/touched-traybin"\n`,
  };
  fs.mkdirSync(join(folder, "traybin"));
  for (const [name, text] of Object.entries(files))
    fs.writeFileSync(join(folder, name), text, { mode: 0o755 });
  return {
    folder,
    touched: () => fs.readdirSync(folder).filter((name) => name.startsWith("touched")),
  };
}

function programsWith(runtime) {
  const bin = tempFolder();
  const link = (target, name = basename(target)) => fs.symlinkSync(target, join(bin, name));
  for (const name of fs.readdirSync("/usr/bin"))
    if (!RUNTIMES.includes(name)) link(join("/usr/bin", name));
  if (runtime === "bun") link(process.execPath, "bun");
  // `bun --bun` puts a `node` of its own first on PATH.
  const PATH = process.env.PATH.split(":")
    .filter((folder) => !folder.includes("bun-node"))
    .join(":");
  if (runtime === "npm") for (const name of ["node", "npm"]) link(Bun.which(name, { PATH }));
  return bin;
}

function serveRegistry() {
  const { packages } = JSON.parse(fs.readFileSync(join(ROOT, "package-lock.json"), "utf8"));
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const [name, version] = decodeURIComponent(new URL(request.url).pathname.slice(1)).split(
        /\/-\/.*?-(\d+\.\d+\.\d+.*)\.tgz$/,
      );
      const locked = Object.entries(packages)
        .filter(([path]) => path.endsWith(`node_modules/${name}`))
        .map(([, entry]) => entry);
      if (locked.length === 0) return new Response(null, { status: 404 });
      if (version) return cached(locked.find((entry) => entry.version === version).integrity);
      const manifest = ({ integrity, dev, optional, peer, ...entry }) => {
        const tarball = `${server.url}${name}/-/${basename(name)}-${entry.version}.tgz`;
        return [entry.version, { name, ...entry, dist: { integrity, tarball } }];
      };
      return Response.json({
        name,
        "dist-tags": { latest: locked[0].version },
        versions: Object.fromEntries(locked.map(manifest)),
      });
    },
  });
  onTestFinished(() => void server.stop(true));
  return server.url.href;
}

function cached(integrity) {
  const hex = Buffer.from(integrity.slice("sha512-".length), "base64").toString("hex");
  const path = join(
    CACHE,
    "_cacache/content-v2/sha512",
    hex.slice(0, 2),
    hex.slice(2, 4),
    hex.slice(4),
  );
  return fs.existsSync(path)
    ? new Response(Bun.file(path))
    : new Response("Not in npm's cache: run npm ci.", { status: 404 });
}
