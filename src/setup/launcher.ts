// A script at a fixed place that runs the current install. The login item names only this, so it outlives a move.
import { isAbsolute, join } from "node:path";
import { beckonPaths, userHome } from "../platform/paths.ts";
import type { Env } from "../platform/platform.ts";
import { selfCommand } from "../system/self.ts";
import { writeScript } from "./hook-script.ts";
import { escapeBatch, quoteSh } from "./quote.ts";

/** What decides where Beckon's files are. A login session has none of a shell's variables. */
const KEPT_VARIABLES = ["BECKON_HOME", "XDG_CONFIG_HOME"];

export function launcherPath(platform: NodeJS.Platform = process.platform): string {
  return join(beckonPaths().home, platform === "win32" ? "launcher.cmd" : "beckon-launcher");
}

export function writeLauncher(platform: NodeJS.Platform = process.platform): string {
  const env = { ...process.env, BECKON_HOME: process.env.BECKON_HOME && beckonPaths().home };
  writeScript(launcherPath(platform), launcherText(selfCommand(), env, platform));
  return launcherPath(platform);
}

/** If an upgrade has taken `command` away, the script falls back on the `beckon` of the user's PATH. */
export function launcherText(
  command: readonly string[],
  env: Env,
  platform: NodeJS.Platform,
): string {
  const variables = KEPT_VARIABLES.flatMap((name) =>
    env[name] ? [[name, env[name]] as const] : [],
  );
  const files = [...new Set([command[0] ?? "", command.at(-1) ?? ""])];
  if (platform === "win32") {
    const quote = (text: string) => `"${escapeBatch(text, env.USERPROFILE ?? userHome(env))}"`;
    return [
      "@echo off",
      "setlocal DisableDelayedExpansion",
      ...variables.map(([name, value]) => `set ${quote(`${name}=${value}`)}`),
      'cd /d "%~dp0"',
      ...files.map((file) => `if not exist ${quote(file)} goto moved`),
      // On one line, since cmd reads on from its old offset in a file that was rewritten meanwhile.
      `${command.map(quote).join(" ")} %* & exit /b`,
      ":moved",
      "beckon %*",
      "",
    ].join("\r\n");
  }
  const path = [
    ...new Set((env.PATH ?? "").split(":").filter((folder) => isAbsolute(folder))),
  ].join(":");
  return [
    "#!/bin/sh",
    "# Runs Beckon without a shell's variables. Beckon rewrites this file when it starts.",
    ...[...variables, ["PATH", path || "/usr/bin:/bin"]].map(
      ([name, value]) => `export ${name}=${quoteSh(value)}`,
    ),
    `${files.map((file) => `[ -f ${quoteSh(file)} ]`).join(" && ")} && exec ${command.map(quoteSh).join(" ")} "$@"`,
    'exec beckon "$@"',
    "",
  ].join("\n");
}
