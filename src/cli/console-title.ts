import { markConsole, titleOfConsole } from "../platform/windows/console-title.ts";
import type { Command } from "./command.ts";

/** A marker stays until stdin closes, so it also goes if the watcher dies. */
const consoleTitle: Command = async ({ args, options: { mark } }) => {
  const pids = args.map(Number);
  if (typeof mark === "string") await markConsole(pids[0] ?? 0, mark, Bun.stdin.text());
  else console.log(JSON.stringify(pids.map(titleOfConsole)));
  return 0;
};

export default consoleTitle;
