// Node cannot run Beckon, so it hands over to the Bun that was installed with it.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const bin = dirname(fileURLToPath(import.meta.url));
const flags = ["--no-env-file", `--config=${join(bin, "bunfig.toml")}`];
const child = spawn(findBun(), [...flags, join(bin, "beckon.js"), ...process.argv.slice(2)], {
  stdio: "inherit",
});

// The terminal sends Ctrl+C to both processes.
process.on("SIGINT", () => {});
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
child.on("error", () => {
  console.error("Bun is missing from Beckon's install.\nInstall Beckon again, or put Bun on PATH.");
  process.exit(1);
});

/** In a checkout, the bun package has moved the program out of its platform's package. */
function findBun() {
  const system = process.platform === "win32" ? "windows" : process.platform;
  const cpu = process.arch === "arm64" ? "aarch64" : process.arch;
  const file = process.platform === "win32" ? "bun.exe" : "bun";
  const places = [
    `@oven/bun-${system}-${cpu}/bin/${file}`,
    "bun/bin/bun.exe",
    `@oven/bun-${system}-${cpu}-musl/bin/${file}`,
  ];
  const folders = createRequire(import.meta.url).resolve.paths("bun") ?? [];
  const programs = folders.flatMap((folder) => places.map((place) => join(folder, place)));
  return programs.find((program) => existsSync(program)) ?? "bun";
}
