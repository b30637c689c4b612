#!/usr/bin/env node
// Node cannot run Beckon, so it hands over to the Bun that was installed with it.
//
// package.json names the command twice, since no first line suits every machine: Windows has no sh,
// and a machine with only Bun has no Node. npm keeps the last entry, which is this file, and Bun
// keeps the first. test/e2e/packaging checks both.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";

const bin = dirname(fileURLToPath(import.meta.url));
const flags = ["--no-env-file", `--config=${join(bin, "bunfig.toml")}`];
const args = [...flags, join(bin, "beckon.js"), ...process.argv.slice(2)];
const bundled = findBun();

// From Node 22.15, Bun can take this process's place.
const canReplaceProcess = process.execve && process.platform !== "win32";
if (bundled && canReplaceProcess) process.execve(bundled, [bundled, ...args], process.env);
else supervise(spawn(bundled ?? "bun", args, { stdio: "inherit" }));

function supervise(child) {
  for (const signal of ["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT"]) {
    const terminalSendsIt = (signal === "SIGINT" || signal === "SIGQUIT") && isatty(0);
    process.on(signal, () => terminalSendsIt || child.kill(signal));
  }
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
  child.on("error", () => {
    console.error("Bun is missing from Beckon's install.");
    console.error("Install Beckon again, or put Bun on PATH.");
    process.exit(1);
  });
}

/** In a checkout, the bun package has moved the program out of its platform's package. */
function findBun() {
  const system = process.platform === "win32" ? "windows" : process.platform;
  const cpu = process.arch === "arm64" ? "aarch64" : process.arch;
  const file = process.platform === "win32" ? "bun.exe" : "bun";
  // Some installers fetch Bun for both of Linux's C libraries. Only glibc has ld.so.conf.
  const libcs = existsSync("/etc/ld.so.conf") ? ["", "-musl"] : ["-musl", ""];
  const places = [
    ...libcs.map((libc) => `@oven/bun-${system}-${cpu}${libc}/bin/${file}`),
    "bun/bin/bun.exe",
  ];
  const folders = createRequire(import.meta.url).resolve.paths("bun") ?? [];
  const programs = folders.flatMap((folder) => places.map((place) => join(folder, place)));
  return programs.find((program) => existsSync(program));
}
