// What a change looks like to the user. Settings files hold keys and tokens, often on the very line
// that changes, so only Beckon's own words are shown and all else becomes "…".
import { structuredPatch } from "diff";
import { decodeText, parseJson } from "../system/encoding.ts";
import type { Change } from "./changes.ts";
import { isHookCommand } from "./hook-command.ts";
import { withoutOwnCommand } from "./status-line.ts";

const HIDDEN = "…";
/** A quoted string, a bare word, or any other character. */
const TOKEN = /"(?:[^"\\]|\\.)*"|'[^']*'|[^\s"'{}[\],:=]+|./gs;
const PUNCTUATION = /^[\s{}[\],:=]$/;
const NUMBER_KEYS = ["timeout", "timeoutSec", "version"];
const OWN_WORDS = [
  ...NUMBER_KEYS,
  ...["hooks", "beckon", "statusLine", "type", "name", "event", "matcher", "*"],
  ...["command", "bash", "powershell"],
];

/** The lines that are added and removed, each hunk under its line number. */
export function changeLines({ setup, before, after }: Change): string[] {
  const { agent, hooks } = setup;
  if (!hooks || !after) return [];
  if (hooks.shape === "plugin") return linesOf(after).map((line) => `+${line}`);

  const { hunks } = structuredPatch("", "", comparable(before), comparable(after), "", "", {
    context: 0,
  });
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const ownWords = new Set([...OWN_WORDS, ...hooks.events, hooks.name ?? "beckon"]);
  const shown = (sign: string, lines: string[], start: number, count: number) =>
    lines.slice(start - 1, start - 1 + count).map((line) => sign + masked(line, agent, ownWords));
  return hunks.flatMap((hunk) => [
    `@@ line ${hunk.newStart}`,
    ...shown("-", oldLines, hunk.oldStart, hunk.oldLines),
    ...shown("+", newLines, hunk.newStart, hunk.newLines),
  ]);
}

function linesOf(bytes: Buffer | null): string[] {
  const text = bytes ? decodeText(bytes).trimEnd() : "";
  return text === "" ? [] : text.split(/\r\n?|\n/);
}

/** A line of the user's that only gains or loses its last comma is not worth showing. */
function comparable(bytes: Buffer | null): string {
  return linesOf(bytes)
    .map((line) => `${line.replace(/,$/, "")}\n`)
    .join("");
}

function masked(line: string, agent: string, ownWords: ReadonlySet<string>): string {
  let previousWord = "";
  const tokens = (line.match(TOKEN) ?? []).map((token) => {
    if (PUNCTUATION.test(token)) return token;
    const word = unquoted(token);
    const isOwnNumber = NUMBER_KEYS.includes(previousWord) && /^\d+$/.test(token);
    previousWord = word;
    if (isOwnNumber || ownWords.has(word) || isHookCommand(word, agent)) return token;
    const statusLine = withoutOwnCommand(word, agent, HIDDEN);
    return statusLine ? JSON.stringify(statusLine) : HIDDEN;
  });
  return tokens.join("").replace(/…[\s{}[\],:=…]*…/g, HIDDEN);
}

function unquoted(token: string): string {
  if (token.startsWith("'")) return token.slice(1, -1);
  return token.startsWith('"') ? String(parseJson(token) ?? token) : token;
}
