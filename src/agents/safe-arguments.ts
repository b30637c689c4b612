/** All that Beckon takes from a tool's arguments. */
export interface SafeArguments {
  /** The program's base name, and its subcommand if that is a known one. */
  command?: string;
  /** What the command does, where that says more than its name. */
  action?: "read" | "edit" | "search";
  path?: string;
}

/**
 * Arguments can hold secrets, so this keeps a program's name and a file's path, and drops the rest.
 * Its source is copied into the plugins: it may use nothing from outside its own body.
 */
export function safeArguments(input: unknown): SafeArguments {
  const list = (words: string): string[] => words.split(/\s+/);
  const HAS_SUBCOMMANDS = list(`apt apt-get aws brew bun bundle cargo cmake composer deno docker
    dotnet flutter gh git go gradle gradlew helm just kubectl make mix mvn npm pip pip3 pnpm podman
    poetry rails rake ruff swift terraform uv yarn zig`);
  const SUBCOMMANDS = list(`add apply bench branch build check checkout ci clean clippy clone commit
    compile compose delete deploy destroy dev diff exec fetch fmt format get init install issue lint
    log logs merge mod package plan pr publish pull push rebase remove reset restore run show start
    stash status switch sync tag test uninstall update upgrade verify vet`);
  /** Words that stand ahead of the program. */
  const PREFIXES = list(
    "! { do then else elif if while until env sudo time exec nohup nice timeout",
  );
  /** Commands that only prepare another or report on it. */
  const SETTING_UP = list(`cd pushd popd echo printf export unset set source true false test
    exit wait mkdir clear pwd date for done fi nvm`);
  /** Commands that matter only where nothing else runs. */
  const MINOR = list(`ls cat head tail grep egrep rg wc sort uniq cut tr tee sed awk jq less nl yes
    which sleep touch chmod`).concat("git status", "git diff", "git log", "git show");

  /** They only start the program that follows. */
  const LAUNCHERS = /^(npx|bunx|uvx|(uv|poetry) run|(bundle|npm|pnpm) exec) (?=\w)/;
  /** Their `run` takes the name of a script. */
  const RUNS_SCRIPTS = list("npm pnpm yarn bun");
  const SCRIPTS = SUBCOMMANDS.concat(list("e2e serve typecheck watch"));
  const READERS = list("cat head tail less nl sed Get-Content");
  const SEARCHERS = list("grep egrep rg find fd Select-String");
  /**
   * The line may be PowerShell's or cmd's. These open a text or a block there, or close a text that
   * sh leaves open, so that nothing behind them can be told from an argument.
   */
  const OTHER_QUOTING = /@['"]|\\['"]|[‘-„]|^<#|[{^]$|^@?\{|^--%$/;

  interface Command {
    words: string[];
    piped: boolean;
    writes?: boolean;
  }

  /**
   * The words of each simple command. Reading stops at a substitution, a here-document or an open
   * quote: no pattern can find where those end, and what they hold must not be taken for a name.
   */
  function commandsIn(line: string): Command[] {
    const anyOf = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join("|");
    const QUOTED = anyOf(/'[^']*'/, /"(?:[^"\\`$]|\\[\s\S]|\$(?!\())*"/);
    const BARE = anyOf(/\\./, /\$\{\w+\}/, /\$(?![({'])/, /[^\s'"\\`$;&|()<>]/);
    const WORD = `(?:${QUOTED}|${BARE})+`;
    const REDIRECTION = `(?:${anyOf(/\d?>>/, /\d?[<>]&?/, /&>>?/)})[ \\t]*${WORD}`;
    const BLANK = anyOf(/[ \t\r]+/, /\\\r?\n/, /#.*/, /\[\[.*?\]\]/);
    const SEPARATOR = anyOf(/&&|\|\|/, /[;&|)\n]/, /(?<![^\s;&|])\((?!\()/);
    const TOKEN = new RegExp(`${BLANK}|${REDIRECTION}|(${SEPARATOR})|(${WORD})`, "gy");
    let current: Command = { words: [], piped: false };
    const commands = [current];
    let isInDoubt = false;
    for (const [token, separator, word] of line.matchAll(TOKEN)) {
      if (word === "case" || (separator && isInDoubt)) break;
      const setsInCmd = current.words[0] === "set" && token.includes("=");
      isInDoubt ||= setsInCmd || OTHER_QUOTING.test(token);
      if (token.startsWith(">")) current.writes = true;
      if (word) current.words.push(word);
      if (!separator) continue;
      current = { words: [], piped: separator === "|" };
      commands.push(current);
    }
    return commands;
  }

  function describe({ words, writes }: Command): SafeArguments {
    const isPrefix = (word: string): boolean =>
      PREFIXES.includes(word) || /^[A-Za-z_]\w*=|^\d+[smh]?$/.test(word);
    const start = words.findIndex((word) => !isPrefix(word));
    const called = start < 0 ? [] : words.slice(start);
    const launcher = LAUNCHERS.exec(called.join(" "))?.[1];
    const [path = "", ...rest] = called.slice(launcher ? list(launcher).length : 0);
    const program = /^(?:[\w.~+/-]*\/)?(\w[\w.+-]{0,39})$/.exec(path)?.[1];
    if (!program) return launcher ? { command: launcher } : {};
    const action = actionOf(program, rest, writes);
    const command = [program, ...subcommandOf(program, rest)].join(" ");
    return action ? { command, action } : { command };
  }

  function subcommandOf(program: string, args: string[]): string[] {
    const [first = "", second = ""] = args[0] === "-C" ? args.slice(2) : args;
    if (first === "run" && RUNS_SCRIPTS.includes(program))
      return SCRIPTS.includes(second) ? [first, second] : [];
    return HAS_SUBCOMMANDS.includes(program) && SUBCOMMANDS.includes(first) ? [first] : [];
  }

  function actionOf(program: string, args: string[], writes = false): SafeArguments["action"] {
    const editsInPlace =
      program === "sed" && args.some((arg) => /^(-[a-z]*i|--in-place)/.test(arg));
    if (READERS.includes(program)) return writes || editsInPlace ? "edit" : "read";
    return SEARCHERS.includes(program) ? "search" : undefined;
  }

  function weightOf(name: string): number {
    if (SETTING_UP.includes(name)) return 0;
    return MINOR.includes(name) ? 1 : 2;
  }

  /** Steps that do real work lead up to the last one, unless they only filter a pipe. */
  function mainCommandOf(line: string): SafeArguments {
    let main: { described: SafeArguments; weight: number } | undefined;
    for (const each of commandsIn(line.slice(0, 2000))) {
      const described = describe(each);
      if (!described.command) continue;
      const weight = weightOf(described.command);
      const winsTie = !each.piped && weight === 2;
      if (!main || weight > main.weight || (weight === main.weight && winsTie))
        main = { described, weight };
    }
    return main?.described ?? {};
  }

  if (typeof input !== "object" || input === null) return {};
  const fields: Record<string, unknown> = { ...input };

  const given = fields.command ?? fields.cmd ?? fields.CommandLine;
  const argv: unknown[] = Array.isArray(given) ? given : [given];
  const startsShell = argv[1] === "-c" || argv[1] === "-lc";
  const line = startsShell ? argv[2] : argv[0];
  const safe = typeof line === "string" ? mainCommandOf(line) : {};
  // A plugin sends this function's result, without the arguments that told of an edit.
  if (safe.action && fields.action === "edit") safe.action = "edit";

  const path =
    fields.file_path ?? fields.filePath ?? fields.notebook_path ?? fields.path ?? fields.TargetFile;
  // A `path` can also be part of a web address, with a token in its query, fragment or parameters.
  const WEB_ADDRESS = /:\/\/|(?<!^\\\\)\?|[#=&;][^\\/]*$/;
  const isFile = typeof path === "string" && path.length <= 1024 && !WEB_ADDRESS.test(path);
  if (isFile) safe.path = path;
  return safe;
}
