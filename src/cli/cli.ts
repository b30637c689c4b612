import { version } from "../../package.json";
import { Failure, messageOf, UsageError } from "../system/errors.ts";
import { COMMANDS } from "./commands.ts";
import { help } from "./help.ts";
import { parseCall } from "./parse.ts";

/** Runs one command line, and returns the exit code. */
export async function runCli(argv: readonly string[]): Promise<number> {
  const [first = "start", ...rest] = argv;
  if (["--version", "-v", "version"].includes(first)) return say(version);
  if (["--help", "-h", "help"].includes(first)) return say(help(rest[0]));
  const [name, args] = first.startsWith("-") ? ["start", argv] : [first, rest];
  const spec = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  try {
    if (!spec) throw new UsageError(`There is no command ${JSON.stringify(name)}.`);
    const call = parseCall(name, spec, args);
    if (call.options.help) return say(help(name));
    const { default: command } = await spec.load();
    return (await command(call)) ?? 0;
  } catch (error) {
    console.error(messageOf(error));
    if (error instanceof Failure && error.remedy) console.error(error.remedy);
    if (!(error instanceof UsageError)) return 1;
    console.error(`See \`beckon ${spec ? `${name} ` : ""}--help\`.`);
    return 2;
  }
}

function say(text: string): number {
  console.log(text);
  return 0;
}
