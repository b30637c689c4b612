import { parseArgs } from "node:util";
import { inAnyCase } from "../system/any-case.ts";
import { messageOf, UsageError } from "../system/errors.ts";
import type { Call, CommandSpec } from "./command.ts";

export function parseCall(name: string, spec: CommandSpec, argv: readonly string[]): Call {
  const call = { name, ...split(spec, argv) };
  if (call.options.help) return call;
  joinDuration(call, spec);
  const needsNoArguments = Object.keys(call.options).some(
    (option) => spec.options?.[option]?.replacesArgs,
  );
  if (!needsNoArguments) checkArgumentCount(call, spec);
  settleChoices(call, spec);
  return call;
}

function split({ options }: CommandSpec, argv: readonly string[]): Omit<Call, "name"> {
  try {
    const { values, positionals } = parseArgs({
      args: [...argv],
      options: { ...options, help: { type: "boolean", short: "h" } },
      allowPositionals: true,
    });
    const dashes = argv.indexOf("--");
    const afterDashes = dashes < 0 ? undefined : argv.slice(dashes + 1);
    return { args: positionals, afterDashes, options: values };
  } catch (error) {
    // The rest is advice for programmers.
    const [firstSentence] = messageOf(error).split(/\.(\s|$)/);
    throw new UsageError(`${firstSentence}.`);
  }
}

/** A length of time typed with spaces, as in `snooze 214 1 h`, arrives as several arguments. */
function joinDuration(call: Call, { args: shape, options = {} }: CommandSpec): void {
  const words = shape?.split(" ") ?? [];
  const last = words.length - 1;
  if (words[last]?.includes("DURATION") && call.args.length > last)
    call.args.push(call.args.splice(last).join(" "));
  const option = Object.keys(call.options).find((name) => options[name]?.value === "DURATION");
  if (option && !shape)
    call.options[option] = [call.options[option], ...call.args.splice(0)].join(" ");
}

function checkArgumentCount({ name, args }: Call, { args: shape = "" }: CommandSpec): void {
  const usage = `beckon ${name} ${shape}`.trimEnd();
  const words = shape.match(/\[[^\]]*\]|[^\s-]\S*/g) ?? [];
  const required = words.filter((word) => !word.startsWith("["));
  const missing = required[args.length];
  if (missing) throw new UsageError(`${missing.replace("...", "")} is missing: ${usage}`);
  const takesAnyNumber = shape.includes("...");
  if (args.length > words.length && !takesAnyNumber) {
    const extra = JSON.stringify(args[words.length]);
    throw new UsageError(`${extra} is one argument too many: ${usage}`);
  }
}

function settleChoices(call: Call, { options = {} }: CommandSpec): void {
  for (const [option, { choices }] of Object.entries(options)) {
    if (!choices || call.options[option] === undefined) continue;
    const choice = inAnyCase(choices, call.options[option]);
    if (!choice) throw new UsageError(`--${option} expects one of ${choices.join(", ")}.`);
    call.options[option] = choice;
  }
}
