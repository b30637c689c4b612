// Decides whether a screen ends in an open request. A false block is worse than a missed one, so
// words count only inside a shape that a reply, a prompt or a settings menu does not have.
import type { ScreenPatterns } from "../../agents/screen-patterns.ts";
import type { Reason } from "../../sessions/session.ts";
import type { PaneText } from "../../terminals/pane-text.ts";
import { BOX_BOTTOM, findMenu, type Menu } from "./menu.ts";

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
/** A menu that the user has opened is left with Esc, and needs no option for that. */
const WAY_OUT = /^(skip|exit|quit|not now|remind me|continue without)\b/i;
const PASSED_BY_A_KEY = /\benter (to )?continue\b|\besc (to )?(skip|reject)\b/i;

/** (y/n), [Y/n/a], (yes/no) or (Y)es/(N)o/(A)ll, then at most a default and a colon. */
const YES_OR_NO =
  /(?:[([]y(?:es)? ?\/ ?no?(?:[/,][\w[\]?]+){0,9}[)\]]|\(y\)es ?\/ ?\(n\)o(?:\/\(\w\)[\w' ]+)*)(?: ?[([]\w+[)\]])?[ :?›>»]*$/i;
const ASKS_FOR_NUMBER = /\b(choice|choose|select|option|number)\b.{0,30}[:>?]$/i;
const ASKS_FOR_SECRET = /\b(password|passphrase)\b.{0,80}:$/i;
const BARE_PROMPT = /^[\w-]{0,16} ?(>{1,3}|[❯›»])$/;
/** A prompt that the user has typed behind. */
const USED_PROMPT = /^\s*(?:[\w-]{0,16} ?(?:>{1,3}|[❯›»$])|you:) /i;
const REPLY = /^\s*[•●⏺✦]\s/u;
const SUBMITS_FIELD = /\benter (to )?(submit|save|confirm|continue)\b/i;
const LEAVES_FIELD = /\besc(ape)? (to )?(cancel|go back|exit|quit)\b/i;
const CREDENTIAL = /\b(api key|access token|password|passphrase|(authorization|sign-in) code)\b/i;
/** The most lines that a field and the words above it take. */
const FIELD_LINES = 6;
/** An agent's spinner, input box and status lines. */
const MAX_LINES_BELOW_COMMAND = 10;

/** The request that is open at the bottom of the screen, if any. */
export function findDialog(
  text: PaneText,
  known: ScreenPatterns["dialogs"] = {},
): Dialog | undefined {
  const lines = contentOf(text);
  const menu = findMenu(lines);
  const request = menu && !isTypedList(menu, text) ? requestIn(menu, known) : undefined;
  return request ?? promptIn(text, lines) ?? buttonsIn(lines) ?? fieldIn(lines);
}

/** The question that ends the last box of a command's output, above the agent's own prompt. */
export function findCommandPrompt(text: PaneText): Dialog | undefined {
  const lines = contentOf(text);
  const bottomAt = lines.findLastIndex((line) => BOX_BOTTOM.test(line));
  const last = lines[bottomAt - 1] ?? "";
  const below = lines.slice(bottomAt + 1);
  const isLatest =
    below.length <= MAX_LINES_BELOW_COMMAND && !below.some((line) => REPLY.test(line));
  if (!isLatest || USED_PROMPT.test(last)) return undefined;
  if (YES_OR_NO.test(last)) return { reason: "question", shape: "a command's yes or no question" };
  return ASKS_FOR_SECRET.test(last)
    ? { reason: "question", shape: "a command's prompt for a password" }
    : undefined;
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

/** A list at a prompt looks like a menu, but a menu does not leave the cursor on its last line. */
function isTypedList({ openingMark, options, selectable }: Menu, text: PaneText): boolean {
  if (openingMark === null || offersYesAndNo(options)) return false;
  return text.cursorOnLast === true || (openingMark === ">" && selectable);
}

/** Whether the last line is typed behind a prompt, or continues one that is. */
function endsInDraft(lines: readonly string[]): boolean {
  const startAt = lines.findLastIndex((line) => !/^(\s\s|\.\.\. )/.test(line));
  return [lines.at(-1), lines[startAt]].some((line) => USED_PROMPT.test(line ?? ""));
}

function offersYesAndNo(options: readonly string[]): boolean {
  return options.some((option) => YES.test(option)) && options.some((option) => NO.test(option));
}

/** Whether the program has opened it, as at its start, and goes on only after a choice. */
function barsTheWay({ heading, options, hints, selectable, boxed }: Menu): boolean {
  const hasWayOut = selectable && options.some((option) => WAY_OUT.test(option));
  const cannotBeClosed = boxed && hints.length === 0;
  const isAStep = hints.some((hint) => PASSED_BY_A_KEY.test(hint));
  return heading.length > 0 && (hasWayOut || cannotBeClosed || isAStep);
}

function requestIn(menu: Menu, known: NonNullable<ScreenPatterns["dialogs"]>): Dialog | undefined {
  const { heading, options, framed, selectable } = menu;
  const [name] =
    Object.entries(known).find(([, pattern]) => heading.some((line) => pattern.test(line))) ?? [];
  if (name) return { reason: "dialog", shape: name };
  const isYesOrNo = offersYesAndNo(options);
  // With no frame, only the line right above the options is sure to be the dialog's.
  const ownLines = framed || isYesOrNo ? heading : heading.slice(-1);
  const asks = ownLines.some((line) => QUESTION.test(line));
  const isRequest = isYesOrNo ? asks || (selectable && heading.length > 0) : asks && selectable;
  const isAboutTrust = ownLines.some((line) => QUESTION.test(line) && TRUST.test(line));
  if (isRequest && isAboutTrust) return { reason: "dialog", shape: "a question of trust" };
  if (isRequest && isYesOrNo) return { reason: "permission", shape: "a choice between yes and no" };
  if (isRequest) return { reason: "question", shape: "a question with a choice of answers" };
  const isAboutLimit = heading.some((line) => LIMIT.test(line) && USED_UP.test(line));
  if (selectable && isAboutLimit) return { reason: "dialog", shape: "a menu about a usage limit" };
  return barsTheWay(menu) ? { reason: "dialog", shape: "a menu that bars the way" } : undefined;
}

/** A question that is answered by typing on the last line. */
function promptIn(text: PaneText, lines: readonly string[]): Dialog | undefined {
  const last = lines.at(-1) ?? "";
  // Enter alone leaves no trace but the cursor's move. A question on a line of its own has no
  // colon or space at its end.
  const wasAnswered = text.cursorBelow && /[:> ]$/.test(text.lines.at(-1) ?? "");
  if (wasAnswered || endsInDraft(lines)) return undefined;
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

/** A field for a key, as at a sign-in. One for a name or a search is the user's own doing. */
function fieldIn(lines: readonly string[]): Dialog | undefined {
  const isAboutKeys = (line: string) => SUBMITS_FIELD.test(line) || LEAVES_FIELD.test(line);
  const inside = BOX_BOTTOM.test(lines.at(-1) ?? "") ? lines.slice(0, -1) : lines;
  const fieldAt = inside.findLastIndex((line) => !isAboutKeys(line));
  const keys = inside.slice(fieldAt + 1).join(" ");
  const field = inside[fieldAt] ?? "";
  const isField = BOX_BOTTOM.test(field) || USED_PROMPT.test(`${field} `);
  if (!isField || !SUBMITS_FIELD.test(keys) || !LEAVES_FIELD.test(keys)) return undefined;
  const above = inside.slice(0, fieldAt).slice(-FIELD_LINES);
  const ownLines = above.slice(above.findLastIndex((line) => REPLY.test(line)) + 1);
  return ownLines.some((line) => CREDENTIAL.test(line))
    ? { reason: "dialog", shape: "a field for a key or a password" }
    : undefined;
}
