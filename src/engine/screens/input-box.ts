// Tells from the lines around an input box whether its agent works, by their shape alone.
import type { PaneText } from "../../terminals/pane-text.ts";

/** `after-reply` may be either: a reply streams with no spinner, and a draft hides the keys. */
export type BoxSighting = "working" | "resting" | "after-reply";

/** A box has a rule above and below it, and the upper one may bear a name. */
const RULE = /^─{8}/;
const KEY_THAT_STOPS = /\besc to \w/i;
const SPINNER = /^[·*✢-✽] \p{L}[^…]*…/u;
const SHELL_LINE = /^! /;
const RUNNING_CLOCK = /\(\d+[hms]\b[^)]*\)$/;
const REPLY = /^[●⏺] /;
/** The list of agents below the box begins with the main one, and fills the dot of the one shown. */
const LISTED_AGENT = /^[ ❯] ([●⏺◯]) /;

/** Null where the screen does not show the main agent's box. */
export function sightingAtBox({ lines }: PaneText): BoxSighting | null {
  const bottom = lines.findLastIndex((line) => RULE.test(line));
  const top = lines.findLastIndex((line, index) => index < bottom && RULE.test(line));
  if (top < 0) return null;
  const below = lines.slice(bottom + 1);
  const firstDot = below.map((line) => LISTED_AGENT.exec(line)?.[1]).find(Boolean);
  if (firstDot === "◯") return null;

  const [head = "", ...indented] = lastEntryOf(lines.slice(0, top));
  const runsCommand = SHELL_LINE.test(head) && indented.some((line) => RUNNING_CLOCK.test(line));
  const canBeStopped = below.some((line) => KEY_THAT_STOPS.test(line));
  if (canBeStopped || runsCommand || SPINNER.test(head)) return "working";
  // With no head in sight, the entry is longer than the screen.
  return head === "" || REPLY.test(head) ? "after-reply" : "resting";
}

/** An entry of the conversation begins at the margin, and the rest of it is indented. */
function lastEntryOf(lines: readonly string[]): string[] {
  const start = lines.findLastIndex((line) => /^\S/.test(line));
  return start < 0 ? [] : lines.slice(start).map((line) => line.trimEnd());
}
