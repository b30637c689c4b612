/** All that Beckon takes from a tool's arguments. */
export interface SafeArguments {
  /** The program's base name, and its subcommand if that is a known one. */
  command?: string;
  path?: string;
}

/**
 * Arguments can hold secrets, so this keeps a program's name and a file's path, and drops the rest.
 * Its source is copied into the plugins: it may use nothing from outside its own body.
 */
export function safeArguments(input: unknown): SafeArguments {
  const TOOLS =
    /^(apt|apt-get|aws|brew|bun|bundle|cargo|cmake|composer|deno|docker|dotnet|flutter|gh|git|go|gradlew?|helm|just|kubectl|make|mix|mvn|npm|pip3?|pnpm|podman|poetry|rails|rake|ruff|swift|terraform|uv|yarn|zig)$/;
  const VERBS =
    /^(add|apply|bench|branch|build|check|checkout|ci|clean|clippy|clone|commit|compile|compose|delete|deploy|destroy|dev|diff|exec|fetch|fmt|format|get|init|install|issue|lint|log|logs|merge|mod|package|plan|pr|publish|pull|push|rebase|remove|reset|restore|run|show|start|stash|status|switch|sync|tag|test|uninstall|update|upgrade|verify|vet)$/;
  // No pattern can find the end of a value that holds a substitution. Such a value matches
  // nothing, so no name is taken from its line.
  const WORD = String.raw`(?:'[^']*'|"(?:[^"\\\x60$]|\\.|\$(?![({]))*"|\\.|\$(?![({'])|[^\s'"\\\x60$;&|()<>])`;
  const LEAD = new RegExp(
    String.raw`^(?:\s*(?:[A-Za-z_]\w*=${WORD}*\s|cd\s+${WORD}+\s*(?:&&|;)|(?:env|sudo|time|exec)\s))*\s*`,
  );

  if (typeof input !== "object" || input === null) return {};
  const fields: Record<string, unknown> = { ...input };
  const given = fields.command ?? fields.cmd ?? fields.CommandLine;
  const argv: unknown[] = Array.isArray(given) ? given : [given];
  const startsShell = argv[1] === "-c" || argv[1] === "-lc";
  const line = startsShell ? argv[2] : argv[0];
  const path =
    fields.file_path ?? fields.filePath ?? fields.notebook_path ?? fields.path ?? fields.TargetFile;
  const safe: SafeArguments = typeof path === "string" ? { path: path.slice(0, 1024) } : {};
  if (typeof line !== "string") return safe;

  const rest = line.slice(0, 2000).replace(LEAD, "");
  const [, program, verb = ""] =
    /^(?:[\w.~+/-]*\/)?(\w[\w.+-]{0,39})(?=$|[\s;&|])(?:[ \t]+([a-z]+)(?=$|[\s;&|]))?/.exec(rest) ??
    [];
  if (program)
    safe.command = TOOLS.test(program) && VERBS.test(verb) ? `${program} ${verb}` : program;
  return safe;
}
