import { closeSync, constants, openSync, writeSync } from "node:fs";

/** It never waits for a terminal that has stopped reading, and never becomes Beckon's own. */
export function writeTo(tty: string, text: string): boolean {
  let device: number | undefined;
  try {
    device = openSync(tty, constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    writeSync(device, text);
    return true;
  } catch {
    return false;
  } finally {
    if (device !== undefined) closeSync(device);
  }
}
