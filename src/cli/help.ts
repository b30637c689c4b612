import { COMMANDS } from "./commands.ts";
import { table } from "./table.ts";

/** The help of one command, or of all. */
export function help(name = ""): string {
  const spec = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  const hint = (args = ""): string[] => [
    ...(args.includes("SESSION") ? ["SESSION is a session's number or name."] : []),
    ...(args.includes("DURATION")
      ? ["DURATION is a length of time such as 45s, 20m or 1h30m."]
      : []),
  ];
  if (!spec) {
    const rows = Object.entries(COMMANDS).map(([command, { args = "", about }]) => [
      `  ${command} ${args}`,
      about,
    ]);
    const intro = "Beckon counts the coding agents that wait for you, and takes you to them.";
    return [
      intro,
      "",
      "Usage: beckon [COMMAND]",
      "",
      table(rows),
      "",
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
