import type { ScreenPatterns } from "../../agents/screen-patterns.ts";
import type { Reason } from "../../sessions/session.ts";
import type { ScreenReading } from "../../sessions/signal.ts";
import type { Screen } from "../../terminals/pane-text.ts";
import { findCommandPrompt, findDialog } from "./dialog.ts";

/** What else is known of the agent. It is asked only when a request depends on it. */
export interface Circumstances {
  runsCommand(): boolean;
  likelyReason(): Reason | undefined;
}

/** What a screen shows of an agent's state, or null. */
export function sightingOf(
  { title, text }: Screen,
  patterns: ScreenPatterns,
  { runsCommand, likelyReason }: Circumstances,
): ScreenReading | null {
  const prompt = text && findCommandPrompt(text);
  const dialog =
    (text && findDialog(text, patterns.dialogs)) ?? (prompt && runsCommand() ? prompt : undefined);
  if (dialog)
    return { state: "blocked", reason: dialog.reason, rule: `its screen ends in ${dialog.shape}` };
  const lastLine = text?.lines.findLast((line) => line.trim()) ?? "";
  if (patterns.questionKeys?.test(lastLine))
    return {
      state: "blocked",
      reason: "question",
      rule: "its screen ends in the keys of a question",
    };
  if (title === null || !patterns.title) return null;
  const { waiting, working, misleads } = patterns.title;
  const waits = waiting.test(title) && misleads !== "at-any-time" && !(misleads && runsCommand());
  if (waits)
    return {
      state: "blocked",
      reason: likelyReason() ?? "permission",
      rule: "its title says that it waits",
    };
  return working?.test(title) ? { state: "working", rule: "its title says that it works" } : null;
}
