import { sep } from "node:path";
import { styleText } from "node:util";
import { userHome } from "../platform/paths.ts";

export function say(text: string): void {
  console.log(printable(text));
}

/** Paths and lines of settings are not Beckon's own text, and must not drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t]|\p{Bidi_Control}/gu, "\ufffd");
}

/** Writes the home folder as ~. */
export function shortPath(path: string): string {
  return path.replace(new RegExp(`(?<=^| )${RegExp.escape(userHome() + sep)}`, "g"), `~${sep}`);
}

export function sayDiffLine(line: string): void {
  const colour = line.startsWith("+") ? "green" : line.startsWith("-") ? "red" : "dim";
  console.log(styleText(colour, printable(line)));
}
