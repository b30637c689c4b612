import * as fs from "node:fs";

/** Takes Beckon's own words only: never a payload, a prompt or an environment. */
export type Log = (message: string) => void;

const ROTATE_BYTES = 256 << 10;

/** A log that keeps one older file beside it, and writes a message that repeats only once. */
export function openLog(path: string, also: Log = () => {}): Log {
  let last = "";
  return (message) => {
    if (message === last) return;
    last = message;
    // Further lines, as of a stack, are indented, so that none can pass for an entry of its own.
    const line = message
      .split("\n")
      .map((part) => part.replace(/\p{Cc}+/gu, " ").trim())
      .join("\n    ");
    try {
      also(line);
      if ((fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0) > ROTATE_BYTES)
        fs.renameSync(path, `${path}.1`);
      fs.appendFileSync(path, `${new Date().toISOString()} ${line}\n`, { mode: 0o600 });
    } catch {
      // A full disk must not stop the count.
    }
  };
}
