import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import type { CommandHooks } from "../agents/agent-setup.ts";
import { Failure } from "../system/errors.ts";
import type { Editor, Entry, IsOurs, Wanted } from "./editor.ts";
import { lineEnding } from "./json-text.ts";

/** One hook: a `[[hooks]]` table, or an inline table in `hooks = [...]`. */
type Table = AST.TOMLTable | AST.TOMLInlineTable;

/** Any other key in one of Beckon's tables is a line that the user appended to the file. */
const HOOK_KEYS = ["event", "matcher", "command", "timeout"];

/** Edits a TOML file whose `hooks` is a list with one table for each event. */
export function tomlEditor(isOurs: IsOurs, { timeout }: CommandHooks): Editor {
  function entriesOf(file: AST.TOMLProgram): (Entry & { table: Table })[] {
    return tablesOf(file).flatMap((table, group) => {
      const handler = Object.fromEntries(
        table.body.map((pair) => [nameOf(pair), getStaticTOMLValue(pair.value)]),
      );
      const { event, command } = handler;
      if (!isOurs(command)) return [];
      return [{ event: String(event), command: String(command), group, index: 0, handler, table }];
    });
  }

  function pairsFor({ event, command }: Wanted): string[] {
    return [`event = "${event}"`, `command = ${quote(command)}`, `timeout = ${timeout}`];
  }

  return {
    find: (text) => entriesOf(read(text)),
    add(text, wanted) {
      const list = inlineList(read(text));
      const hooks = wanted.map(pairsFor);
      const added = list ? addInline(text, list, hooks) : addTables(text, hooks);
      if (!isValid(added)) throw new Failure('its "hooks" is not a list');
      return added;
    },
    update(text, at, { command }) {
      const pair = entriesOf(read(text))[at]?.table.body.find((each) => nameOf(each) === "command");
      if (!pair) return text;
      const [start, end] = pair.value.range;
      return text.slice(0, start) + quote(command) + text.slice(end);
    },
    remove(text, at) {
      const file = read(text);
      const table = entriesOf(file)[at]?.table;
      if (!table) return text;
      if (table.type === "TOMLInlineTable") return removeInline(text, file, table);
      const removed = removeTable(text, table);
      if (isValid(removed)) return removed;
      throw new Failure(
        "a line below Beckon's hooks repeats a key of the table above them",
        "Move that line to the table that it is meant for, then run this again.",
      );
    },
  };
}

function addTables(text: string, hooks: readonly string[][]): string {
  const lines = hooks.flatMap((pairs) => ["", "[[hooks]]", ...pairs]);
  return text + [...lines, ""].join(lineEnding(text));
}

/** The new items go first, where they need no comma from the user's own. */
function addInline(text: string, list: AST.TOMLArray, hooks: readonly string[][]): string {
  const eol = lineEnding(text);
  const inside = list.range[0] + 1;
  const items = hooks.map((pairs) => `${eol}  { ${pairs.join(", ")} },`).join("");
  const beforeBracket = text[inside] === "]" ? eol : "";
  return text.slice(0, inside) + items + beforeBracket + text.slice(inside);
}

/** Takes out the lines of the header and of Beckon's keys. Other lines and comments stay. */
function removeTable(text: string, table: AST.TOMLTable): string {
  const pairs = table.body.filter((pair) => HOOK_KEYS.includes(nameOf(pair)));
  let rest = text;
  for (const { range } of pairs.toReversed()) rest = around(rest, range).join("");
  const [head, tail] = around(rest, [table.range[0], table.key.range[1]]);
  // `addTables` wrote one more line break, which made a blank line above or ended the file.
  const shorter = tail.replace(/^\r?\n/, "");
  const hasSpareBreak = shorter === "" || /(^|\n)$/.test(head);
  return head + (hasSpareBreak ? shorter : tail);
}

/** The text before and after the lines that a range touches, without the break above them. */
function around(text: string, [start, end]: AST.Range): [head: string, tail: string] {
  const lineStart = text.lastIndexOf("\n", start) + 1;
  return [text.slice(0, lineStart).replace(/\r?\n$/, ""), text.slice(end).replace(/^[^\r\n]*/, "")];
}

function removeInline(text: string, file: AST.TOMLProgram, table: AST.TOMLInlineTable): string {
  const [start, end] = table.range;
  const next = file.tokens.find(({ range }) => range[0] >= end);
  const tail =
    next?.value === ","
      ? text.slice(end, next.range[0]) + text.slice(next.range[1])
      : text.slice(end);
  const head = text.slice(0, start).trimEnd();
  const endsInComment = file.comments.some(
    ({ range }) => range[1] >= head.length && range[0] < start,
  );
  // What follows on this line must not move up into a comment.
  if (endsInComment && !/^\r?\n/.test(tail)) return text.slice(0, start) + tail;
  const isEmptyNow = head.endsWith("[") && !endsInComment && tail.trimStart().startsWith("]");
  return head + (isEmptyNow ? tail.trimStart() : tail);
}

function tablesOf(file: AST.TOMLProgram): Table[] {
  const list = inlineList(file);
  if (list) return list.elements.filter((item) => item.type === "TOMLInlineTable");
  return file.body[0].body.filter(
    (node): node is AST.TOMLTable =>
      node.type === "TOMLTable" && node.kind === "array" && nameOf(node) === "hooks",
  );
}

function inlineList(file: AST.TOMLProgram): AST.TOMLArray | undefined {
  const pair = file.body[0].body
    .filter((node) => node.type === "TOMLKeyValue")
    .find((node) => nameOf(node) === "hooks");
  return pair?.value.type === "TOMLArray" ? pair.value : undefined;
}

function nameOf({ key }: AST.TOMLKeyValue | AST.TOMLTable): string {
  return getStaticTOMLValue(key).join(".");
}

function read(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new Failure(`it is not valid TOML (line ${error.lineNumber})`);
  }
}

function isValid(text: string): boolean {
  try {
    read(text);
    return true;
  } catch {
    return false;
  }
}

/** JSON's escapes are TOML's too, but for DEL. */
function quote(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}
