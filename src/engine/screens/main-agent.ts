import { isTurnOpen, NO_EVIDENCE } from "../../sessions/evidence.ts";
import { type Row, shownOf } from "../../sessions/row.ts";
import type { Fact } from "../../sessions/signal.ts";
import type { PaneText } from "../../terminals/pane-text.ts";
import { type Activity, REDRAW_MS, STILL_MS } from "./activity.ts";
import { sightingAtBox } from "./input-box.ts";

/** The time from one reading to the next. */
const PAUSE_MS = { afterKey: 1000, whileItWorks: 5000, unreadable: 60_000 };

const AT_WORK: Fact = {
  kind: "screen",
  sighting: { state: "working", rule: "its screen shows work between turns" },
};
const NOT_AT_WORK: Fact = { kind: "screen", sighting: null };
const STOPPED: Fact = { kind: "ended", outcome: "interrupted", ifOpen: true };

/**
 * Follows the main agent in its pane while a subagent keeps the status busy. What no other source
 * tells then begins with a key or a turn's end, so the pane is read only after those.
 */
export class MainAgent {
  private readAt = 0;
  /** It doubles while the pane gives no text. */
  private pauseMs = PAUSE_MS.afterKey;
  /** When it was first seen at rest, against what the row shows. */
  private restingSince: number | null = null;

  get hasLooked(): boolean {
    return this.readAt > 0;
  }

  isDue(row: Row, { keyAt }: Activity, now: number): boolean {
    // The screen and the other sources follow each other with a delay.
    if (now - lastEventAt(row) < STILL_MS) return false;
    // The clock may have been set back.
    const pausedMs = Math.abs(now - this.readAt);
    if (this.restingSince !== null) return pausedMs >= STILL_MS;
    if (pausedMs < this.pauseMs) return false;
    const mayHaveChanged = Math.max(keyAt + REDRAW_MS, row.shown.since) > this.readAt;
    return mayHaveChanged || (!!row.screen && pausedMs >= PAUSE_MS.whileItWorks);
  }

  /** What a reading adds to the other sources. */
  read(row: Row, text: PaneText | null, at: number): Fact[] {
    const { restingSince } = this;
    this.readAt = at;
    this.pauseMs = text ? PAUSE_MS.afterKey : Math.min(2 * this.pauseMs, PAUSE_MS.unreadable);
    this.restingSince = null;
    const seen = text && sightingAtBox(text);
    if (!seen || lastEventAt(row) > at) return [];
    const isInTurn = isTurnOpen(shownOf(row)?.evidence ?? NO_EVIDENCE);
    if (seen === "working") return isInTurn || row.screen ? [] : [AT_WORK];
    const disagrees = isInTurn ? seen === "resting" : !!row.screen;
    if (!disagrees) return [];
    // The line that tells how the work ended may be on its way, so it takes a second look.
    const isSecondLook = restingSince !== null && restingSince > lastEventAt(row);
    if (isSecondLook) return [isInTurn ? STOPPED : NOT_AT_WORK];
    this.restingSince = at;
    return [];
  }
}

/** Whether another source has told of the main agent since its screen did. */
export function isSightingOutdated(row: Row): boolean {
  return !!row.screen && row.screen.at < lastEventAt(row);
}

function lastEventAt(row: Row): number {
  const { work, end } = shownOf(row)?.evidence ?? NO_EVIDENCE;
  return Math.max(work?.at ?? 0, end?.at ?? 0);
}
