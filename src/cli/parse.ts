import { parseArgs } from "node:util";
import { messageOf, UsageError } from "../system/errors.ts";
import type { Call, CommandSpec } from "./command.ts";

export function parseCall(name: string, spec: CommandSpec, argv: readonly string[]): Call {
  const call = { name, ...split(spec, argv) };
  if (call.options.help) return call;
  checkArgumentCount(call, spec);
  checkChoices(call, spec);
  return call;
}

function split({ options }: CommandSpec, argv: readonly string[]): Omit<Call, "name"> {
  try {
    const { values, positionals } = parseArgs({
      args: [...argv],
      options: { ...options, help: { type: "boolean", short: "h" } },
      allowPositionals: true,
    });
    return { args: positionals, options: values };
  } catch (error) {
    // The rest is advice for programmers.
    const [firstSentence] = messageOf(error).split(/\.(\s|$)/);
    throw new UsageError(`${firstSentence}.`);
  }
}

function checkArgumentCount({ name, args }: Call, { args: shape = "" }: CommandSpec): void {
  const usage = `beckon ${name} ${shape}`.trimEnd();
  const words = shape.split(" ").filter((word) => word !== "" && word !== "--");
  const required = words.filter((word) => !word.startsWith("["));
  const missing = required[args.length];
  if (missing) throw new UsageError(`${missing.replace("...", "")} is missing: ${usage}`);
  const takesAnyNumber = shape.includes("...");
  if (args.length > words.length && !takesAnyNumber) {
    const extra = JSON.stringify(args[words.length]);
    throw new UsageError(`${extra} is one argument too many: ${usage}`);
  }
}

function checkChoices(call: Call, { options = {} }: CommandSpec): void {
  for (const [option, { choices }] of Object.entries(options)) {
    const given = call.options[option];
    if (choices && typeof given === "string" && !choices.includes(given))
      throw new UsageError(`--${option} expects one of ${choices.join(", ")}.`);
  }
}
