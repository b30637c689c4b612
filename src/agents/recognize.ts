import type { Agent, Program } from "./agent.ts";
import { AGENTS } from "./catalog.ts";

export interface Recognized {
  agent: Agent;
  role: "terminal" | "server" | "utility";
  /** The arguments behind the program or script, joined by spaces, with any subcommand first. */
  args: string;
  /** A script under a runtime, which may be only the launcher of the agent proper. */
  scripted: boolean;
}

/** Node 24 calls its process MainThread. */
const RUNTIMES =
  /^(node(js)?[-\d.]*|MainThread|bun|deno|[Pp]ython[\d.]*|(ba|da)?sh|ld-(linux|musl).*)$/;
const FLAGS_WITH_VALUE =
  /^(-r|--(require|import|(experimental-)?loader|preload|title|env-file|argv0|library-path))$/;
/** Flags that give a Node away, whatever it has been named. */
const NODE_FLAGS = /^--(use-\w+-ca|max-old-space-size|no-warnings|enable-source-maps|expose-gc)/;
const INLINE_CODE_FLAGS = /^(-[a-z]*c|-e|-p|--eval|--print)$/;
const INFO_FLAGS = /^(--version|-v|-V|--help|-h)$/;
/** Agents' flags that take no value. Behind any other, a word may be its value and no subcommand. */
const SWITCHES = /=|^--(no-.*|dangerously-.*|yolo|full-auto|search|oss|verbose|print-logs|pure)$/;
/** A script's name tells a program only in `bin`. Elsewhere `claude.ts` is somebody's source file. */
const SOURCE_FILE = /(?<!(^|\/)\.?bin\/[^/]*)\.([cm]?js|ts)$/;
/** Search tools that agents ship inside their own package. */
const BUNDLED_TOOLS = /^(rg|ugrep|bfs)$/;
/** What packagers add to the name of a program that their wrapper runs. */
const WRAPPED = /^\.+(?=.*-(un)?wrapped)|(-(un)?wrapped_*|[.-](real|bin|orig))+$/g;
/** The platform in the name of a release's file. */
const RELEASE_SUFFIX = /(-(linux|darwin|windows))?-(x86_64|x64|amd64|aarch64|arm64)(-[\w-]+)?$/;

/**
 * Which agent a command line runs, if any. `processName` is the system's name for the process,
 * which still shows a runtime that a wrapper has started under another name.
 */
export function recognize(argv: readonly string[], processName = ""): Recognized | null {
  const [program = "", ...given] = argv;
  const name = baseName(program);
  const mayBeRuntime =
    RUNTIMES.test(name) || RUNTIMES.test(processName) || NODE_FLAGS.test(given[0] ?? "");
  const [script = "", ...behindScript] = mayBeRuntime ? scriptAndArguments(given) : [];
  // Under a name of its own, a process may have a prompt such as "pi" where a runtime has a script.
  const isScript = RUNTIMES.test(name) || /[\\/].*\.[cm]?js$/.test(script);
  const ofScript = isScript ? agentAt(script) : undefined;
  const agent = ofScript ?? (RUNTIMES.test(name) ? undefined : agentAt(program));
  // So Electron starts the helpers of a desktop app.
  if (!agent || given[0]?.startsWith("--type=")) return null;
  // A prompt among the arguments must not read as flags.
  const args = withSubcommandFirst(ofScript ? behindScript : given, agent.program)
    .map((arg) => (/\s/.test(arg) ? "…" : arg))
    .join(" ");
  return { agent, args, scripted: ofScript !== undefined, role: roleOf(agent.program, args) };
}

/** What a user would call the program of a command line that is no known agent's. */
export function programName(argv: readonly string[]): string {
  const [program = "", ...given] = argv;
  const [script] = RUNTIMES.test(baseName(program)) ? scriptAndArguments(given) : [];
  return baseName(script ?? program)
    .replace(WRAPPED, "")
    .replace(/\.(py|sh)$/, "");
}

function withSubcommandFirst(args: readonly string[], { listFlags }: Program): readonly string[] {
  const mayTakeValue = (arg = ""): boolean => arg.startsWith("-") && !SWITCHES.test(arg);
  const at = args.findIndex((arg, index) => !arg.startsWith("-") && !mayTakeValue(args[index - 1]));
  const flags = args.slice(0, at);
  const isListItem = listFlags?.test(flags.findLast((arg) => arg.startsWith("-")) ?? "");
  return at < 0 || isListItem || flags.includes("--") ? args : [...args.slice(at), ...flags];
}

/** A runtime's arguments without its own. Nothing, if it runs inline code. */
function scriptAndArguments(args: readonly string[]): readonly string[] {
  let index = 0;
  for (let arg = args[0]; arg !== undefined && /^(-|run$|\d+$)/.test(arg); arg = args[index]) {
    if (INLINE_CODE_FLAGS.test(arg)) return [];
    index += FLAGS_WITH_VALUE.test(arg) ? 2 : 1;
  }
  return args.slice(index);
}

function agentAt(file: string): Agent | undefined {
  const path = file.replaceAll("\\", "/");
  const name = baseName(path).replace(WRAPPED, "").replace(RELEASE_SUFFIX, "");
  const isNamesake = AGENTS.some(({ program }) => program.namesake?.test(path));
  if (BUNDLED_TOOLS.test(name) || isNamesake) return undefined;
  const nameCounts = !SOURCE_FILE.test(path);
  return AGENTS.find(
    ({ program }) => (nameCounts && program.names.includes(name)) || program.path?.test(path),
  );
}

function roleOf({ server, utility }: Program, args: string): Recognized["role"] {
  if (server?.test(args)) return "server";
  return utility?.test(args) || INFO_FLAGS.test(args) ? "utility" : "terminal";
}

function baseName(path: string): string {
  return (path.split(/[\\/]/).at(-1) ?? "").replace(/\.(exe|cmd|[cm]?js|ts)$/i, "");
}
