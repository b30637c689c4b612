// Installs the dependencies of a fresh checkout, Bun among them, before `start` and `test`.
// Node and Bun can both run it.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const { dependencies, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
// Outside a checkout there is no lockfile, and whoever installed the package has done this.
const missing =
  existsSync("package-lock.json") &&
  Object.keys({ ...dependencies, ...devDependencies }).some(isMissing);

if (missing) {
  console.error("Installing Beckon's dependencies…");
  const install = process.versions.bun
    ? spawnSync(process.execPath, ["install", "--no-save"], { stdio: "inherit" })
    : spawnSync("npm ci --include=dev --no-audit --no-fund --loglevel=error", {
        stdio: "inherit",
        shell: true,
      });
  process.exit(install.status ?? 1);
}

function isMissing(name) {
  return !existsSync(`node_modules/${name}/package.json`);
}
