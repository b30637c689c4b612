import { COMMAND_GROUPS, COMMANDS } from "./commands.ts";
import { SESSION_HINT } from "./session-route.ts";
import { table } from "./table.ts";

/** The help of one command, or of all. */
export function help(name = ""): string {
  const spec = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  const hint = (args = ""): string[] => [
    ...(args.includes("SESSION") ? [SESSION_HINT] : []),
    ...(args.includes("DURATION")
      ? ["DURATION is a length of time such as 45s, 20m or 1h30m."]
      : []),
  ];
  if (!spec) {
    const intro = "Beckon counts the coding agents that wait for you, and takes you to them.";
    return [
      intro,
      "",
      "Usage: beckon [COMMAND]",
      "",
      ...Object.keys(COMMAND_GROUPS).map((heading) => `${heading}\n${commandsUnder(heading)}\n`),
      ...hint("SESSION DURATION"),
      "`beckon COMMAND --help` lists a command's options.",
    ].join("\n");
  }
  const options = Object.entries(spec.options ?? {}).map(
    ([option, { value = "", about, choices }]) => [
      `  --${option} ${choices?.join("|") ?? value}`,
      about,
    ],
  );
  const usage = ["Usage: beckon", name, options.length > 0 && "[OPTIONS]", spec.args]
    .filter(Boolean)
    .join(" ");
  return [usage, `${spec.about}.`, table(options), hint(spec.args).join("\n")]
    .filter(Boolean)
    .join("\n\n");
}

function commandsUnder(heading: string): string {
  const listed = Object.entries(COMMAND_GROUPS[heading] ?? {}).filter(([, spec]) => !spec.internal);
  return table(listed.map(([name, { args = "", about }]) => [`  ${name} ${args}`, about]));
}
