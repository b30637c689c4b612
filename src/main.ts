import { runCli } from "./cli/cli.ts";

// Not awaited: a build with bytecode allows no top-level await.
void runCli(process.argv.slice(2)).then((code) => process.exit(code));
