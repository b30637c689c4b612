import type { Terminal } from "../layers.ts";

/**
 * Terminals that have no way of their own to choose a tab. They are listed because a terminal's window with one
 * shell shows just that shell, which cannot be said of an unknown program's.
 */
export const WINDOW_ONLY: readonly Terminal[] = [
  { name: "xterm", process: /^xterm$/ },
  { name: "foot", process: /^foot$/, savesTitles: true },
  { name: "Alacritty", process: /^alacritty$/i },
  { name: "rxvt", process: /^u?rxvtd?$/ },
  { name: "st", process: /^(st|stterm)$/ },
  { name: "Rio", process: /^rio$/ },
  { name: "Xfce Terminal", process: /^xfce4-terminal$/, savesTitles: true },
  { name: "MATE Terminal", process: /^mate-terminal$/, savesTitles: true },
  { name: "LXTerminal", process: /^lxterminal$/, savesTitles: true },
  { name: "QTerminal", process: /^qterminal$/ },
  { name: "GNOME Console", process: /^kgx$/, savesTitles: true },
  { name: "Terminator", process: /^terminator$/, savesTitles: true },
];
