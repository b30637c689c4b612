import type { PaneText } from "../../terminals/pane-text.ts";
import type { Activity } from "./activity.ts";

/** So few that they stay on the screen when a window is made smaller. */
const LAST_CHARACTERS = 40;

/**
 * Follows in its pane a request whose answer no source will report. Of a screen it keeps only a
 * checksum.
 */
export class ReportedRequest {
  private wasDialog = false;
  isUnreadable = false;
  /** How the screen ended when it last stood still. Null while it never has. */
  private ending: number | null = null;

  constructor(readonly since: number) {}

  /** Whether a reading shows the answer. `text` is null where the pane cannot be read. */
  hasLeft(text: PaneText | null, isDialog: boolean, activity: Activity): boolean {
    this.isUnreadable = text === null && !this.wasDialog && this.ending === null;
    if (!text) return false;
    this.wasDialog ||= isDialog;
    if (this.wasDialog) return !isDialog;
    // A prompt of no known shape stays on the screen, so a key has to have moved the screen on.
    // A key alone proves nothing: a terminal that gains the keyboard can report that as input.
    const before = this.ending;
    const ending = endingOf(text);
    if (activity.isStill || before !== null) this.ending = ending;
    return before === null ? this.hadKey(activity) : ending !== before && activity.mayBeTyping;
  }

  /** Whether it was answered, in a pane that cannot be read. */
  wasAnsweredUnseen(activity: Activity): boolean {
    return this.isUnreadable && this.hadKey(activity);
  }

  private hadKey({ sureKeyAt }: Activity): boolean {
    return sureKeyAt > this.since;
  }
}

/** It is the same however the lines are wrapped. */
function endingOf({ lines, cursorBelow }: PaneText): number {
  const last = lines.join("").replace(/\s/g, "").slice(-LAST_CHARACTERS);
  return Bun.hash.crc32(`${last} ${cursorBelow}`);
}
