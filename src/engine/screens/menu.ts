// Finds an open menu at the bottom of a screen, by its shape alone.

export interface Menu {
  /** The lines of text above the options that belong to the same dialog, top first. */
  heading: string[];
  /** The heading begins below a border, so none of it is conversation. */
  framed: boolean;
  /** The box's bottom follows, so all down to there belongs to it. */
  boxed: boolean;
  options: string[];
  /** The lines around the options that name keys. */
  hints: string[];
  /** The pointer, where it stands before the first option and nothing follows the last. */
  openingMark: string | null;
  /** Numbers, radio buttons or a line about keys show that this is no text typed at a prompt. */
  selectable: boolean;
}

const POINTER = /^(\s*(?:[❯›→▶▸►>●◉]|\([●•*]\))(?:\s+|$))(.*)/u;
const EMPTY_RADIO = /^(\s*)(?:[○◯]|\([○ ]\))(?=\s)/u;
const NUMBER = /^\d{1,2}[.):]?\s+/;
const BORDER = /^\s*(?:[╭╰┌└├╔╚╹][^\p{L}]*$|[╭╰┌└]?[─━═╌▀▄-]{8})/u;
export const BOX_BOTTOM = /^\s*[╰└╚]/;
const KEY_HINT =
  /\b(enter|esc|escape)\b.{0,12}\b(select|confirm|cancel|submit|skip|exit)|[↑↓]|arrow keys/i;
const ABOUT_ANSWERING = /\b(enter|esc|escape|tab|ctrl|waiting for (user|you|confirmation))\b/i;
/** As in "Restarting...", below a dialog that has been answered. */
const PROGRESS = /(\.\.\.|…)$/;
/** How agents begin a reply, or repeat the user's prompt. */
const CONVERSATION = /^\s*[•●⏺✦❯›>]\s/u;
const MAX_HEADING_LINES = 14;
/** An agent's status lines may stay below the dialog's last border. */
const MAX_FOOTER_LINES = 3;

/** `lines` are without the sides of boxes and without blank lines. */
export function findMenu(lines: readonly string[]): Menu | undefined {
  // An agent's prompt has a pointer too, and lies below any menu that is only quoted or left over.
  const pointerAt = lines.findLastIndex((line) => POINTER.test(line));
  const [, pointer = "", chosen = ""] = POINTER.exec(lines[pointerAt] ?? "") ?? [];
  if (!chosen) return undefined;
  const column = pointer.length;
  const numbered = NUMBER.test(chosen);
  const aligned = lines.map((line, at) =>
    at === pointerAt ? " ".repeat(column) + chosen : withoutRadio(line),
  );
  const isOption = (line: string) =>
    numbered
      ? NUMBER.test(line.trim()) && Math.abs(indentOf(line) - column) <= 1
      : indentOf(line) === column && !KEY_HINT.test(line);
  const isInList = (line: string) =>
    isOption(line) || (indentOf(line) > column && !BORDER.test(line));

  const first = numbered
    ? firstNumbered(aligned, pointerAt, isOption)
    : edge(aligned, pointerAt, -1, isInList);
  const lastOption = numbered ? aligned.findLastIndex(isOption) : pointerAt;
  const last = edge(aligned, lastOption, 1, isInList);
  const options = aligned.slice(first, last + 1).filter(isOption);
  const below = lines.slice(last + 1);
  if (first < 0 || options.length < 2 || !endsDialog(below)) return undefined;

  const { heading, framed } = headingAbove(lines.slice(0, first));
  const hasRadio = lines.slice(first, last + 1).some((line) => EMPTY_RADIO.test(line));
  const around = [...heading, ...below];
  const hasKeyHint = around.some((line) => KEY_HINT.test(line));
  return {
    heading,
    framed,
    boxed: framed && below.some((line) => BOX_BOTTOM.test(line)),
    hints: around.filter(isHint),
    openingMark: pointerAt === first && below.length === 0 ? pointer.trim() : null,
    options: options.map((line) => line.trim().replace(NUMBER, "")),
    selectable: numbered || hasRadio || hasKeyHint,
  };
}

/** Whether these lines can follow a dialog that is still open. */
function endsDialog(below: readonly string[]): boolean {
  const borderAt = below.findIndex((line) => BORDER.test(line));
  const inside = borderAt < 0 ? below : below.slice(0, borderAt);
  const footer = borderAt < 0 ? [] : below.slice(borderAt + 1);
  // A second border is that of an input box.
  const hasInputBox = footer.some((line) => BORDER.test(line) && !BOX_BOTTOM.test(line));
  const isOwnText = BOX_BOTTOM.test(below[borderAt] ?? "") || inside.every(isHint);
  const hasMovedOn = footer.some((line) => PROGRESS.test(line) && !ABOUT_ANSWERING.test(line));
  return isOwnText && !hasInputBox && !hasMovedOn && footer.length <= MAX_FOOTER_LINES;
}

function isHint(line: string): boolean {
  return ABOUT_ANSWERING.test(line) || KEY_HINT.test(line);
}

function headingAbove(lines: readonly string[]): Pick<Menu, "heading" | "framed"> {
  const near = lines.slice(-MAX_HEADING_LINES);
  const startAt = near.findLastIndex((line) => BORDER.test(line) || CONVERSATION.test(line));
  const heading = near.slice(startAt + 1).map((line) => line.trim());
  return { heading, framed: BORDER.test(near[startAt] ?? "") };
}

/** The index of the option numbered 1, or -1. */
function firstNumbered(
  lines: readonly string[],
  pointerAt: number,
  isOption: (line: string) => boolean,
): number {
  return lines.findLastIndex(
    (line, at) => at <= pointerAt && isOption(line) && Number.parseInt(line, 10) === 1,
  );
}

/** The index of the furthest line in one direction up to which all lines fit. */
function edge(
  lines: readonly string[],
  from: number,
  step: 1 | -1,
  fits: (line: string) => boolean,
): number {
  let at = from;
  while (fits(lines[at + step] ?? "")) at += step;
  return at;
}

function withoutRadio(line: string): string {
  return line.replace(EMPTY_RADIO, (radio) => " ".repeat(radio.length));
}

function indentOf(line: string): number {
  return line.search(/\S/);
}
