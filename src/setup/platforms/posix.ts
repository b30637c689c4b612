import { isAbsolute } from "node:path";
import type { Env } from "../../platform/platform.ts";
import { quoteSh } from "../../system/quote.ts";
import { POSIX_HOOK } from "../hook-posix.ts";
import type { PlatformSetup } from "./platform-setup.ts";
import { filesOf, keptVariables, replyCommand, SILENTLY } from "./shared.ts";

/** What Linux and macOS have in common. */
export const posixSetup: Omit<PlatformSetup, "loginItem"> = {
  hookFile: "hook",
  hookFiles: () => ({ hook: POSIX_HOOK }),
  hookNeeds: ["curl"],
  // sh is named so that it is sh that finds the hook missing. fish would say so in spite of the
  // redirection.
  hookCommand: (hook, args, hooks) =>
    `${replyCommand(hooks)}/bin/sh ${quoteSh(hook)} ${args} ${SILENTLY}`,
  inAgentShell: (command) => ["/bin/sh", "-c", command],
  editors: ["editor", "nano", "vi"],
  editorCommand: (editor, file) => ["/bin/sh", "-c", `${editor} "$1"`, "sh", file],
  launcherFile: "beckon-launcher",
  launcherText: (command, env) => launcherText(command, env, []),
};

/** `before` are lines that may call `run`, or exit, before Beckon runs in the usual way. */
export function launcherText(
  command: readonly string[],
  env: Env,
  before: readonly string[],
): string {
  const folders = (env.PATH ?? "").split(":").filter((folder) => isAbsolute(folder));
  const path = [...new Set(folders)].join(":") || "/usr/bin:/bin";
  const isInPlace = filesOf(command)
    .map((file) => `[ -f ${quoteSh(file)} ]`)
    .join(" && ");
  return [
    "#!/bin/sh",
    "# Runs Beckon without a shell's variables. Beckon rewrites this file when it starts.",
    ...keptVariables(env).map(([name, value]) => `export ${name}=${quoteSh(value)}`),
    `export PATH=${quoteSh(path)}`,
    "run() {",
    `  ${isInPlace} && exec ${command.map(quoteSh).join(" ")} "$@"`,
    '  exec beckon "$@"',
    "}",
    ...before,
    'run "$@"',
    "",
  ].join("\n");
}
