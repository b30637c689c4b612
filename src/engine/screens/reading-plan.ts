import type { Screen } from "../../terminals/pane-text.ts";
import { PollBackoff } from "../../watch/poll-backoff.ts";
import type { Activity } from "./activity.ts";
import type { Question } from "./question.ts";

const LONGEST_WAIT_MS = { changing: 5000, unchanged: 15_000, useless: 60_000 };
/** A terminal that gives no answer may only be busy, so it is asked again after these times. */
const RETRY_MS = [2000, 5000, 15_000];

/** What a reading came to. One that is `useless` held nothing that Beckon can judge. */
export type ReadingResult = "news" | "same" | "useless";

/** When one pane is to be read. Of a screen it keeps only a checksum. */
export class ReadingPlan {
  private readonly backoff = new PollBackoff();
  private checksum = 0;
  private failures = 0;
  /** A reading is due at this time, with or without new output. */
  repeatAt: number | null = null;
  wasUseless = false;

  constructor(readonly question: Question) {}

  isDue(now: number, { outputAt, keyAt, mayBeTyping }: Activity): boolean {
    if (this.repeatAt !== null)
      return now >= this.repeatAt || (this.awaitsAnswer && this.backoff.isDue(now, outputAt));
    if (!this.awaitsAnswer) return this.backoff.isDue(now, outputAt);
    return this.backoff.isDue(now, outputAt, mayBeTyping) || this.backoff.isDue(now, keyAt);
  }

  /** Plans another try, and tells whether one is left. */
  retries(at: number): boolean {
    const waitMs = RETRY_MS[this.failures++];
    this.repeatAt = waitMs === undefined ? null : at + waitMs;
    this.backoff.asked(at, LONGEST_WAIT_MS.useless);
    return this.repeatAt !== null;
  }

  wasRead(at: number, screen: Screen, result: ReadingResult): void {
    const checksum = Bun.hash.crc32(JSON.stringify(screen));
    const mayBringRequest = checksum !== this.checksum && !this.awaitsAnswer;
    const longestWaitMs = mayBringRequest ? LONGEST_WAIT_MS.changing : LONGEST_WAIT_MS.unchanged;
    this.checksum = checksum;
    this.wasUseless = result === "useless";
    this.backoff.asked(at, result === "useless" ? LONGEST_WAIT_MS.useless : longestWaitMs);
    if (result === "news") this.backoff.reset();
    if (result !== "useless") this.failures = 0;
  }

  private get awaitsAnswer(): boolean {
    return this.question === "open-dialog" || this.question === "answer";
  }
}
