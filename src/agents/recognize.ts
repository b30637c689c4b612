import type { Agent } from "./agent.ts";
import { AGENTS } from "./catalog.ts";

export interface Recognized {
  agent: Agent;
  role: "terminal" | "server" | "utility";
  /** The arguments behind the program or script, joined by spaces. */
  args: string;
  /** A script under a runtime, which may be only the launcher of the agent proper. */
  scripted: boolean;
}

const RUNTIMES = /^(node(js)?|bun|python[\d.]*|(ba|da)?sh)$/;
const TAKES_VALUE = /^(-r|--require|--import|--loader)$/;
const RUNS_TEXT = /^(-[a-z]*c|-e|-p|--eval|--print)$/;
const ONLY_ASKS = /^(--version|-v|-V|--help|-h)$/;

/** Which agent a command line runs, if any. */
export function recognize(argv: readonly string[]): Recognized | null {
  const scripted = RUNTIMES.test(baseName(argv[0] ?? ""));
  let index = scripted ? 1 : 0;
  for (
    ;
    scripted && argv[index]?.startsWith("-");
    index += TAKES_VALUE.test(argv[index] ?? "") ? 2 : 1
  ) {
    if (RUNS_TEXT.test(argv[index] ?? "")) return null;
  }
  const path = argv[index]?.replaceAll("\\", "/") ?? "";
  const name = baseName(path);
  const agent = AGENTS.find(
    ({ program }) =>
      program.names.includes(name) || (program.path?.test(path) && !/^(rg|ugrep|bfs)$/.test(name)),
  );
  if (!agent) return null;
  // A prompt among the arguments must not read as flags.
  const args = argv
    .slice(index + 1)
    .map((arg) => (/\s/.test(arg) ? "…" : arg))
    .join(" ");
  const { server, utility } = agent.program;
  return {
    agent,
    args,
    scripted,
    role: server?.test(args)
      ? "server"
      : utility?.test(args) || ONLY_ASKS.test(args)
        ? "utility"
        : "terminal",
  };
}

function baseName(path: string): string {
  return (path.split(/[\\/]/).at(-1) ?? "").replace(/\.(exe|cmd|[cm]?js|ts)$/i, "");
}
