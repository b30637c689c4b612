import type { Agent, Program } from "./agent.ts";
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
const FLAGS_WITH_VALUE = /^(-r|--require|--import|--loader)$/;
const INLINE_CODE_FLAGS = /^(-[a-z]*c|-e|-p|--eval|--print)$/;
const INFO_FLAGS = /^(--version|-v|-V|--help|-h)$/;
/** Search tools that agents ship inside their own package. */
const BUNDLED_TOOLS = /^(rg|ugrep|bfs)$/;

/** Which agent a command line runs, if any. */
export function recognize(argv: readonly string[]): Recognized | null {
  const scripted = RUNTIMES.test(baseName(argv[0] ?? ""));
  const [program, ...rest] = scripted ? scriptAndArguments(argv.slice(1)) : argv;
  const agent = program && agentAt(program.replaceAll("\\", "/"));
  if (!agent) return null;
  // A prompt among the arguments must not read as flags.
  const args = rest.map((arg) => (/\s/.test(arg) ? "…" : arg)).join(" ");
  return { agent, args, scripted, role: roleOf(agent.program, args) };
}

/** A runtime's arguments without its own flags. Nothing, if it runs inline code. */
function scriptAndArguments(args: readonly string[]): readonly string[] {
  let index = 0;
  for (let flag = args[0]; flag?.startsWith("-"); flag = args[index]) {
    if (INLINE_CODE_FLAGS.test(flag)) return [];
    index += FLAGS_WITH_VALUE.test(flag) ? 2 : 1;
  }
  return args.slice(index);
}

function agentAt(path: string): Agent | undefined {
  const name = baseName(path);
  if (BUNDLED_TOOLS.test(name)) return undefined;
  return AGENTS.find(({ program }) => program.names.includes(name) || program.path?.test(path));
}

function roleOf({ server, utility }: Program, args: string): Recognized["role"] {
  if (server?.test(args)) return "server";
  return utility?.test(args) || INFO_FLAGS.test(args) ? "utility" : "terminal";
}

function baseName(path: string): string {
  return (path.split(/[\\/]/).at(-1) ?? "").replace(/\.(exe|cmd|[cm]?js|ts)$/i, "");
}
