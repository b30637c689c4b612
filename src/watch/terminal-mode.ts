import { run } from "../system/run.ts";

/** Whether a terminal passes on whole lines, as it does until a program takes each key. */
export async function isInLineMode(tty: string): Promise<boolean> {
  const { stdout } = await run(["sh", "-c", 'stty -a < "$1"', "sh", tty]);
  return /(^|\s)icanon\b/.test(stdout);
}
