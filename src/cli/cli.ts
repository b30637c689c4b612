import { Failure, messageOf, UsageError } from "../system/errors.ts";
import { COMMANDS } from "./commands.ts";
import { parseCall } from "./parse.ts";

/** Runs one command line, and returns the exit code. */
export async function runCli(argv: readonly string[]): Promise<number> {
  const [first = "start", ...rest] = argv;
  const name = first.startsWith("-") ? "start" : first;
  const spec = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  try {
    if (["--version", "-v", "version"].includes(first))
      return say((await import("../../package.json")).version);
    if (["--help", "-h", "help"].includes(first))
      return say((await import("./help.ts")).help(rest[0]));
    if (!spec) throw new UsageError(`There is no command ${JSON.stringify(name)}.`);
    const call = parseCall(name, spec, name === first ? rest : argv);
    if (call.options.help) return say((await import("./help.ts")).help(name));
    return (await (await spec.load()).default(call)) ?? 0;
  } catch (error) {
    const usage = error instanceof UsageError;
    const remedy = usage
      ? `See \`beckon ${spec ? `${name} ` : ""}--help\`.`
      : error instanceof Failure
        ? error.remedy
        : undefined;
    console.error([messageOf(error), remedy].filter(Boolean).join("\n"));
    return usage ? 2 : 1;
  }
}

function say(text: string): number {
  console.log(text);
  return 0;
}
