// Node cannot run Beckon, so it hands over to the Bun that was installed with it.
import { spawn, spawnSync } from "node:child_process";
import { statSync } from "node:fs";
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

function findBun() {
  try {
    const folder = dirname(createRequire(import.meta.url).resolve("bun/package.json"));
    const program = join(folder, "bin", "bun.exe");
    // Where install scripts are switched off, this is still a stub.
    const isStub = () => statSync(program).size < 1 << 20;
    if (isStub()) spawnSync(process.execPath, ["install.js"], { cwd: folder, stdio: "ignore" });
    return isStub() ? "bun" : program;
  } catch {
    return "bun";
  }
}
