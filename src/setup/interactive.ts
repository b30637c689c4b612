import { beckonPaths } from "../platform/paths.ts";
import { Failure } from "../system/errors.ts";
import { findProgram } from "../system/run.ts";
import { writeLauncher } from "./launcher.ts";

/** Each terminal with the words that come before a command. The user's own choice is first. */
const TERMINALS: readonly (readonly string[])[] = [
  ["xdg-terminal-exec"],
  ["x-terminal-emulator", "-e"],
  ["ptyxis", "--"],
  ["gnome-terminal", "--"],
  ["konsole", "-e"],
  ["xfce4-terminal", "-x"],
  ["kitty"],
  ["ghostty", "-e"],
  ["wezterm", "start", "--"],
  ["alacritty", "-e"],
  ["foot"],
  ["xterm", "-e"],
];

const REMEDY = "Run `beckon install` in a terminal.";

/** Runs `beckon install` in a new terminal window, where it shows its change and asks. */
export async function openSetup(): Promise<void> {
  const commands = setupCommands(writeLauncher(), process.platform);
  for (const [name = "", ...args] of commands) {
    const program = findProgram(name);
    if (!program) continue;
    const terminal = Bun.spawn([program, ...args], {
      cwd: beckonPaths().home,
      // Left out, it would be the variables from before the engine's settings were taken away.
      env: process.env,
      stdio: ["ignore", "ignore", "ignore"],
      detached: true,
    });
    terminal.unref();
    // Some terminals hand over to a server and exit; others stay. One that cannot open fails at once.
    if ((await Promise.race([terminal.exited, Bun.sleep(1500).then(() => 0)])) === 0) return;
  }
  throw new Failure("No terminal window could be opened.", REMEDY);
}

/** The ways to open that window, the best first. */
export function setupCommands(launcher: string, platform: NodeJS.Platform): string[][] {
  // It runs in the launcher's folder, so that no path passes through cmd's quoting.
  if (platform === "win32")
    return [["cmd.exe", "/d", "/c", "start", "cmd.exe", "/d", "/k", ".\\launcher.cmd", "install"]];
  if (platform === "darwin") {
    const script = [
      "on run argv",
      'tell application "Terminal"',
      "activate",
      'do script (quoted form of item 1 of argv) & " install"',
      "end tell",
      "end run",
    ];
    return [["osascript", ...script.flatMap((line) => ["-e", line]), launcher]];
  }
  const script = '/bin/sh "$0" install; printf "\\nPress Enter to close."; read -r line; exit 0';
  return TERMINALS.map((terminal) => [...terminal, "/bin/sh", "-c", script, launcher]);
}
