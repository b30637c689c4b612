import { messageOf, UsageError } from "../system/errors.ts";
import type { Call, CommandSpec } from "./command.ts";

export function parseCall(
  name: string,
  { args: shape = "", options = {} }: CommandSpec,
  argv: readonly string[],
): Call {
  const [flag = "", choice = ""] = argv;
  // A prompt runs `status --format short` at every line, and loading the parser would be a fifth of its time.
  if (
    shape === "" &&
    argv.length === 2 &&
    flag.startsWith("--") &&
    options[flag.slice(2)]?.choices?.includes(choice)
  )
    return { name, args: [], options: { [flag.slice(2)]: choice } };
  const types = Object.fromEntries(
    Object.entries(options).map(([option, { type }]) => [option, { type }]),
  );
  let call: Call;
  try {
    const { values, positionals } = process.getBuiltinModule("node:util").parseArgs({
      args: [...argv],
      options: { ...types, help: { type: "boolean", short: "h" } },
      allowPositionals: true,
    });
    call = { name, args: positionals, options: values };
  } catch (error) {
    throw new UsageError(`${messageOf(error).split(/\.(\s|$)/)[0]}.`);
  }
  if (call.options.help) return call;
  const words = shape.split(" ").filter((word) => word !== "" && word !== "--");
  const missing = words.filter((word) => !word.startsWith("["))[call.args.length];
  if (missing)
    throw new UsageError(`${missing.replace("...", "")} is missing: beckon ${name} ${shape}`);
  const extra = shape.includes("...") ? undefined : call.args[words.length];
  if (extra !== undefined)
    throw new UsageError(
      `${JSON.stringify(extra)} is one argument too many: beckon ${name} ${shape}`.trimEnd(),
    );
  for (const [option, { choices }] of Object.entries(options)) {
    const given = call.options[option];
    if (typeof given === "string" && choices && !choices.includes(given))
      throw new UsageError(`--${option} expects one of ${choices.join(", ")}.`);
  }
  return call;
}
