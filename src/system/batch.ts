// Windows runs a .cmd or .bat file through cmd, which has quoting rules of its own. npm installs
// each command as such a file.
import { Failure } from "./errors.ts";

const BATCH_FILE = /^([a-z]:|\\)[\\/].*\.(cmd|bat)$/i;

/** What to give Bun.spawn so that the program, which is a full path, gets exactly these words. */
export function spawnable(command: readonly string[]): {
  cmd: string[];
  windowsVerbatimArguments?: boolean;
} {
  const [program = ""] = command;
  if (!BATCH_FILE.test(program)) return { cmd: [...command] };
  if (command.some((word) => /[\r\n]/.test(word))) {
    throw new Failure(
      `${program} is a batch file, and Windows cannot give one an argument with a line break.`,
      "Put that text on one line, or pass it on standard input.",
    );
  }
  const line = command.map(quoteForBatch).join(" ");
  const shell = process.env.ComSpec ?? "cmd.exe";
  return { cmd: [shell, "/d", "/v:off", "/s", "/c", `"${line}"`], windowsVerbatimArguments: true };
}

/**
 * A quote is doubled, so that cmd stays inside quotes, also when the file passes the word on with
 * `%*`. A percent sign stands outside them behind a caret, where it starts no variable.
 */
function quoteForBatch(word: string): string {
  if (/^[\w@+:./-]+$/.test(word)) return word;
  const quote = (part: string) => `"${part.replace(/(\\*)("|$)/g, "$1$1$2$2")}"`;
  return word.split("%").map(quote).join("^%");
}
