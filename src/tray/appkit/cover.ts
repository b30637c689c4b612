// A full menu bar hides items under the notch, and tells nobody.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { idleMs } from "../../platform/macos/idle.ts";
import { writePrivate } from "../../system/files.ts";

/** The item is also covered for a moment as applications change, and behind a locked screen. */
const CHECK_MS = 60_000;
const CHECKS_IN_A_ROW = 3;

export const COVERED =
  "The icon is out of sight. Unless a window fills the screen, it is under the notch: " +
  "free some space in the menu bar, then Command-drag it to the right.";

/** Whether the item stays covered while the user is at the machine. */
export class Cover {
  private timer: Timer | undefined;
  private checks = 0;

  constructor(private readonly onChange: (staysCovered: boolean) => void) {}

  set(isCovered: boolean): void {
    if (isCovered) {
      this.timer ??= setInterval(() => this.check(), CHECK_MS).unref();
      return;
    }
    clearInterval(this.timer);
    this.timer = undefined;
    if (this.checks >= CHECKS_IN_A_ROW) this.onChange(false);
    this.checks = 0;
  }

  private check(): void {
    this.checks = isUserActive() ? this.checks + 1 : 0;
    if (this.checks < CHECKS_IN_A_ROW) return;
    clearInterval(this.timer);
    this.onChange(true);
  }
}

/** True at the first call for a state folder. */
export function isFirstCover(home: string): boolean {
  const note = join(home, "icon-was-covered");
  if (existsSync(note)) return false;
  writePrivate(note, "");
  return true;
}

function isUserActive(): boolean {
  try {
    return idleMs() < CHECK_MS;
  } catch {
    return false;
  }
}
