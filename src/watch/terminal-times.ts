import { statSync } from "node:fs";

/** The kernel rounds both times down by up to this much. */
export const TERMINAL_TIME_GRAIN_MS = 8000;

export interface TerminalTimes {
  outputAt: number;
  inputAt: number;
}

/** When a terminal last showed something and last got a key. Reading these shows no content. */
export function terminalTimes(tty: string): TerminalTimes | null {
  try {
    const { mtimeMs, atimeMs } = statSync(tty);
    return { outputAt: mtimeMs, inputAt: atimeMs };
  } catch {
    return null;
  }
}
