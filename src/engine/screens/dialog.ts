// Decides whether a screen ends in an open request. A false block is worse than a missed one, so
// words count only inside a shape that a reply, a prompt or a settings menu does not have.
import type { ScreenPatterns } from "../../agents/screen-patterns.ts";
import type { Reason } from "../../sessions/session.ts";
import type { PaneText } from "../../terminals/pane-text.ts";
import { findMenu, type Menu } from "./menu.ts";

export interface Dialog {
  reason: Reason;
  /** What was recognised, for `explain`. It holds nothing from the screen. */
  shape: string;
}

const LAST_LINES = 40;
/** Of a wrapped line that is longer than twice this, only the two ends are looked at. */
const LINE_END_LENGTH = 250;
const BOX_SIDES = /^[\s│┃║]+|[\s│┃║█]+$/gu;

const QUESTION = /[?？؟]$|^\? /;
const YES = /^(yes|allow|approve|accept|run|proceed)\b/i;
const NO = /^(no|deny|reject|decline|skip|don['’]t|do not)\b/i;
const TRUST = /\btrust\b/i;
const LIMIT = /\b(limit|quota)\b/i;
const USED_UP = /\b(reached|exceeded|exhausted|hit)\b/i;

/** (y/n), [Y/n/a], (yes/no) or (Y)es/(N)o/(A)ll, then at most a default and a colon. */
const YES_OR_NO =
  /(?:[([]y(?:es)? ?\/ ?no?(?:[/,][\w[\]?]+){0,9}[)\]]|\(y\)es ?\/ ?\(n\)o(?:\/\(\w\)[\w' ]+)*)(?: ?[([]\w+[)\]])?[ :?›>»]*$/i;
const ASKS_FOR_NUMBER = /\b(choice|choose|select|option|number)\b.{0,30}[:>?]$/i;
const BARE_PROMPT = /^[\w-]{0,16} ?(>{1,3}|[❯›»])$/;

/** The request that is open at the bottom of the screen, if any. */
export function findDialog(
  text: PaneText,
  known: ScreenPatterns["dialogs"] = {},
): Dialog | undefined {
  const lines = contentOf(text);
  const menu = findMenu(lines);
  return (menu && requestIn(menu, known)) ?? promptIn(text, lines) ?? buttonsIn(lines);
}

/** Whether a line-by-line program shows its empty prompt, such as ">" or "code>". */
export function endsInPrompt(text: PaneText): boolean {
  return !text.cursorBelow && BARE_PROMPT.test(contentOf(text).at(-1)?.trim() ?? "");
}

/** The last lines that hold anything, with the sides of boxes blanked. */
function contentOf({ lines }: PaneText): string[] {
  const shorten = (line: string) =>
    line.length > 2 * LINE_END_LENGTH
      ? line.slice(0, LINE_END_LENGTH) + line.slice(-LINE_END_LENGTH)
      : line;
  const unbox = (line: string) =>
    line.replace(BOX_SIDES, (side) => " ".repeat(side.length)).trimEnd();
  return lines.map(shorten).map(unbox).filter(Boolean).slice(-LAST_LINES);
}

function requestIn(menu: Menu, known: NonNullable<ScreenPatterns["dialogs"]>): Dialog | undefined {
  const { heading, options, framed, selectable } = menu;
  const [name] =
    Object.entries(known).find(([, pattern]) => heading.some((line) => pattern.test(line))) ?? [];
  if (name) return { reason: "dialog", shape: name };
  const isYesOrNo =
    options.some((option) => YES.test(option)) && options.some((option) => NO.test(option));
  // With no frame, only the line right above the options is sure to be the dialog's.
  const ownLines = framed || isYesOrNo ? heading : heading.slice(-1);
  const asks = ownLines.some((line) => QUESTION.test(line));
  const isRequest = isYesOrNo ? asks || (selectable && heading.length > 0) : asks && selectable;
  const isAboutTrust = ownLines.some((line) => QUESTION.test(line) && TRUST.test(line));
  if (isRequest && isAboutTrust) return { reason: "dialog", shape: "a question of trust" };
  if (isRequest && isYesOrNo) return { reason: "permission", shape: "a choice between yes and no" };
  if (isRequest) return { reason: "question", shape: "a question with a choice of answers" };
  const isAboutLimit = heading.some((line) => LIMIT.test(line) && USED_UP.test(line));
  return selectable && isAboutLimit
    ? { reason: "dialog", shape: "a menu about a usage limit" }
    : undefined;
}

/** A question that is answered by typing on the last line. */
function promptIn(text: PaneText, lines: readonly string[]): Dialog | undefined {
  const last = lines.at(-1) ?? "";
  // Enter alone leaves no trace but the cursor's move. A question on a line of its own has no
  // colon or space at its end.
  const wasAnswered = text.cursorBelow && /[:> ]$/.test(text.lines.at(-1) ?? "");
  if (wasAnswered) return undefined;
  if (YES_OR_NO.test(last)) return { reason: "permission", shape: "a yes or no question" };
  const followsList = /^\s*[([]?[2-9][.)\]] /.test(lines.at(-2) ?? "");
  if (followsList && ASKS_FOR_NUMBER.test(last) && !text.cursorBelow)
    return { reason: "question", shape: "a numbered list with a prompt for the number" };
  return undefined;
}

/** Buttons side by side, such as "Allow once   Allow always   Reject". */
function buttonsIn(lines: readonly string[]): Dialog | undefined {
  const hasButtons = lines.slice(-2).some((line) => {
    const [first = "", ...others] = line.trim().split(/\s{2,}/);
    return (
      /^(allow|approve)\b/i.test(first) && others.some((other) => /^(deny|reject)$/i.test(other))
    );
  });
  return hasButtons ? { reason: "permission", shape: "buttons to allow or reject" } : undefined;
}
