import { basename, join } from "node:path";
import { beckonPaths } from "../../platform/paths.ts";
import type { Platform } from "../../platform/platform.ts";
import { writePrivate } from "../../system/files.ts";
import { powerShellScript, shScript, type TerminalJob } from "./job.ts";

/** Gives the commands that can open a terminal window on a job, best first. */
type Launcher = (job: TerminalJob) => string[][];

export const LAUNCHERS: Record<Platform["name"], Launcher> = { linux, macos, windows };

/** Each terminal, with the words that come before a command. The first two are the system's. */
const LINUX_TERMINALS = new Map([
  ["xdg-terminal-exec", []],
  ["x-terminal-emulator", ["-e"]],
  ["ptyxis", ["--"]],
  ["gnome-terminal", ["--"]],
  ["konsole", ["-e"]],
  ["xfce4-terminal", ["-x"]],
  ["kitty", []],
  ["ghostty", ["-e"]],
  ["wezterm", ["start", "--"]],
  ["alacritty", ["-e"]],
  ["foot", []],
  ["xterm", ["-e"]],
]);

function linux(job: TerminalJob): string[][] {
  const { TERMINAL } = process.env;
  const programs = [...(TERMINAL ? [TERMINAL] : []), ...LINUX_TERMINALS.keys()];
  return programs.map((program) => {
    const flags = LINUX_TERMINALS.get(basename(program)) ?? ["-e"];
    return [program, ...flags, "/bin/sh", "-c", shScript(job)];
  });
}

/** A .command file opens in the terminal that the user has chosen, and needs no permission. */
function macos(job: TerminalJob): string[][] {
  const file = join(beckonPaths().home, `${crypto.randomUUID()}.command`);
  writePrivate(file, `#!/bin/sh\nrm -f -- "$0"\n${shScript(job)}\n`, 0o700);
  return [["open", file]];
}

/** The script is encoded so that none of it passes through cmd's quoting. */
function windows(job: TerminalJob): string[][] {
  const script = Buffer.from(powerShellScript(job), "utf16le").toString("base64");
  return [["cmd.exe", "/d", "/c", "start", "powershell.exe", "-NoLogo", "-EncodedCommand", script]];
}
