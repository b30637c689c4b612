import { run } from "../system/run.ts";

/** What stty prints about a terminal. Its own flag for a device differs between systems. */
export async function stty(tty: string, question: "-a" | "size"): Promise<string> {
  return (await run(["sh", "-c", `stty ${question} < "$1"`, "sh", tty])).stdout;
}

/** Whether a terminal passes on whole lines, as it does until a program takes each key. */
export async function isInLineMode(tty: string): Promise<boolean> {
  return /(^|\s)icanon\b/.test(await stty(tty, "-a"));
}
