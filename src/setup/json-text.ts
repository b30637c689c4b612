// Edits of JSON with comments that touch no byte outside the entry. jsonc-parser's own `modify`
// reformats the lines around it.
import { createScanner, type Node, type ParseError, parseTree } from "jsonc-parser";
import { parseJsonc, syntaxMistake } from "../config/jsonc.ts";
import { Failure } from "../system/errors.ts";

export function parseSettings(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const { what, line } = syntaxMistake(text, error);
    throw new Failure(`it is not valid JSON (${what} on line ${line})`);
  }
  if (root?.type !== "object")
    throw new Failure(`expected an object at its root, found ${describe(root)}`);
  return root;
}

/** Gives a file that is empty, or only comments, an object to add to. */
export function withRoot(text: string): string {
  const { value, mistake } = parseJsonc(text);
  if (value !== undefined || mistake) return text;
  const eol = lineEnding(text);
  const endsLine = /(^|[\r\n])$/.test(text);
  return `${text}${endsLine ? "" : eol}{}${eol}`;
}

export function describe(node: Node | undefined): string {
  if (!node) return "nothing";
  if (node.type === "null") return "null";
  return `${/^[ao]/.test(node.type) ? "an" : "a"} ${node.type}`;
}

/** The value of a key. Of two with one name the last counts, as in JSON.parse. */
export function member(object: Node | undefined, key: string): Node | undefined {
  return object?.type === "object"
    ? object.children?.findLast((pair) => pair.children?.[0]?.value === key)?.children?.[1]
    : undefined;
}

export function lineEnding(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
}

/**
 * Adds a last item to an object or an array, in the file's own indentation, line ending and comma
 * style. Each of `lines` after the first is indented by its leading tabs.
 */
export function append(text: string, container: Node, lines: readonly string[]): string {
  const last = container.children?.at(-1);
  const from = last ? endOf(last) : container.offset + 1;
  const close = endOf(container) - 1;
  const gap = readGap(text, from, close);
  const eol = lineEnding(text);
  const unit = /[\r\n]([ \t]+)"/.exec(text)?.[1] ?? "  ";
  const outer = indentAt(text, container.offset);
  const lastOnOwnLine = last && /[\r\n]/.test(text.slice(container.offset, last.offset));
  const indent = lastOnOwnLine ? indentAt(text, last.offset) : outer + unit;
  const breaks = /[\r\n]/.test(text.slice(gap.end, close));
  const inline = last && !lastOnOwnLine && !breaks;

  const item = inline
    ? ` ${lines.map((line) => line.trimStart()).join(" ")}`
    : lines
        .map((line) => eol + indent + line.replace(/^\t+/, (tabs) => unit.repeat(tabs.length)))
        .join("");
  const before = last && gap.comma === null ? "," : "";
  const after = (gap.comma === null ? "" : ",") + (last || breaks ? "" : eol + outer);
  return (
    text.slice(0, from) + before + text.slice(from, gap.end) + item + after + text.slice(gap.end)
  );
}

/** Takes out an item or a member with its comma, and keeps comments. The reverse of `append`. */
export function remove(text: string, value: Node): string {
  const item = value.parent?.type === "property" ? value.parent : value;
  const container = item.parent as Node;
  const siblings = container.children ?? [];
  const index = siblings.indexOf(item);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  const close = endOf(container) - 1;
  const before = readGap(text, previous ? endOf(previous) : container.offset + 1, item.offset);
  const after = readGap(text, endOf(item), next?.offset ?? close);

  const head =
    after.comma === null
      ? without(text.slice(0, before.end), before.comma)
      : text.slice(0, before.end);
  const tail = without(text, after.comma).slice(endOf(item));
  if (before.end === container.offset + 1 && text.slice(endOf(item), close).trim() === "")
    return head + text.slice(close);
  // What follows must not move up into a line comment.
  const keepsBreak = before.endsInLineComment && !/^[\r\n]/.test(tail);
  return head + (keepsBreak ? text.slice(before.end, item.offset) : "") + tail;
}

export function replace(text: string, node: Node, json: string): string {
  return text.slice(0, node.offset) + json + text.slice(endOf(node));
}

/** One line of JSON, spaced as a person would write it. */
export function oneLine(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/(\[)\n *|\n *(\])/g, "$1$2")
    .replace(/\n */g, " ");
}

interface Gap {
  comma: number | null;
  /** Where its last comma or comment ends. */
  end: number;
  endsInLineComment: boolean;
}

function readGap(text: string, from: number, to: number): Gap {
  const between = text.slice(from, to);
  const scanner = createScanner(between);
  const gap: Gap = { comma: null, end: from, endsInLineComment: false };
  while (scanner.getPosition() < between.length) {
    scanner.scan();
    const token = between.slice(scanner.getTokenOffset(), scanner.getPosition());
    if (token.trim() === "") continue;
    if (token === ",") gap.comma = from + scanner.getTokenOffset();
    gap.end = from + scanner.getPosition();
    gap.endsInLineComment = token.startsWith("//");
  }
  return gap;
}

function indentAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? "";
}

function without(text: string, index: number | null): string {
  return index === null ? text : text.slice(0, index) + text.slice(index + 1);
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
