// Run by Bun's Windows build: starts each of the given commands as an agent would, with a payload.
import { spawnSync } from "node:child_process";

const calls = await Bun.file(process.argv[2]).json();
const results = calls.map(({ command: [program, ...args], input, verbatim }) => {
  const options = { input, encoding: "utf8", windowsVerbatimArguments: verbatim };
  // PowerShell does nothing without a console, and this gives it a hidden one.
  const { status, stdout } = spawnSync(program, args, { ...options, windowsHide: true });
  return { status, stdout: stdout.trim() };
});
await Bun.write(process.argv[2], JSON.stringify(results));
