import type { ScreenReading } from "../../sessions/signal.ts";
import type { PaneText } from "../../terminals/pane-text.ts";
import type { Activity } from "./activity.ts";
import { endsInPrompt } from "./dialog.ts";

/** Output for this long is work. A banner or a redraw is over sooner. */
const WORK_MS = 2500;
const SILENCE_MS = 60_000;

const WORKING: ScreenReading = { state: "working", rule: "its terminal shows output" };
const READY: ScreenReading = { state: "ready", rule: "its screen ends in an empty prompt" };
const AT_PROMPT: ScreenReading = { state: "done", rule: "its output has ended in an empty prompt" };
const SILENT: ScreenReading = { state: "done", rule: "no terminal output for a minute" };

/** The state of a program with no adapter while it shows no dialog, from its terminal alone. */
export class ProgramState {
  private outputSince: number | null = null;
  private isAtPrompt = false;
  private upperLinesDigest: number | null = null;
  /** Typing changes only the last line. */
  private upperLinesChanged = false;

  read(text: PaneText | null): void {
    const digest = Bun.hash.crc32(text?.lines.slice(0, -1).join("\n") ?? "");
    this.upperLinesChanged = this.upperLinesDigest !== null && digest !== this.upperLinesDigest;
    this.upperLinesDigest = digest;
    this.isAtPrompt = text !== null && endsInPrompt(text);
  }

  next(before: ScreenReading | null, activity: Activity, now: number): ScreenReading | null {
    const { isStill, mayBeTyping, outputAt } = activity;
    this.outputSince = isStill ? null : (this.outputSince ?? outputAt);
    const hasLasted = this.outputSince !== null && outputAt - this.outputSince >= WORK_MS;
    const isNoEcho = !mayBeTyping || this.upperLinesChanged;
    if (hasLasted && isNoEcho && !this.isAtPrompt) return WORKING;
    const wasInTurn = before?.state === "working" || before?.state === "blocked";
    if (this.isAtPrompt && isStill) return wasInTurn ? AT_PROMPT : (before ?? READY);
    if (!wasInTurn) return before;
    return now - outputAt >= SILENCE_MS ? SILENT : WORKING;
  }
}
