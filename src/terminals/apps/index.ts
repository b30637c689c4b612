import type { Terminal } from "../layers.ts";
import { cmux } from "./cmux.ts";
import { ghostty } from "./ghostty.ts";
import { gnomeTerminal } from "./gnome-terminal.ts";
import { iterm2 } from "./iterm2.ts";
import { jetbrains } from "./jetbrains.ts";
import { kitty } from "./kitty.ts";
import { konsole } from "./konsole.ts";
import { ptyxis } from "./ptyxis.ts";
import { terminalApp } from "./terminal-app.ts";
import { tilix } from "./tilix.ts";
import { VSCODE_FAMILY } from "./vscode.ts";
import { warp } from "./warp.ts";
import { wezterm } from "./wezterm.ts";
import { WINDOW_ONLY } from "./window-only.ts";
import { windowsTerminal } from "./windows-terminal.ts";

/**
 * Where variables must decide, the first claim wins. A terminal overwrites the TERM_PROGRAM that it
 * inherits and keeps other terminals' own variables, so those known by TERM_PROGRAM come first.
 */
export const TERMINALS: readonly Terminal[] = [
  ...VSCODE_FAMILY,
  jetbrains,
  iterm2,
  terminalApp,
  // It sets Ghostty's TERM_PROGRAM.
  cmux,
  ghostty,
  warp,
  wezterm,
  kitty,
  konsole,
  gnomeTerminal,
  ptyxis,
  tilix,
  windowsTerminal,
  ...WINDOW_ONLY,
];
