// An agent may tell its live cost only to its status-line command, of which there is one. Beckon
// shares that command with the user's own.
import type { Node } from "jsonc-parser";
import { Failure } from "../system/errors.ts";
import { hookScriptIn, isHookCommand } from "./hook-command.ts";
import { append, member, oneLine, parseSettings, remove, replace, withRoot } from "./json-text.ts";

const PIPE_INPUT = `printf '%s\\n' "$beckon_input" |`;
const START = `beckon_input=$(cat); ${PIPE_INPUT} `;
/** The user's command stands on lines of its own, so that it may end in a comment. */
const MIDDLE = `; ${PIPE_INPUT} (\n`;
const END = "\n)";

export function hasStatusLine(text: string, agent: string): boolean {
  const command = commandOf(text)?.value;
  return isHookCommand(command, agent) || unwrap(command, agent) !== null;
}

/** Puts `hook` before the user's command, inside its string, whose bytes stay as they are. */
export function addStatusLine(text: string, agent: string, hook: string): string {
  const node = commandOf(text);
  if (node?.value === hook || unwrap(node?.value, agent)?.hook === hook) return text;
  if (node && isHookCommand(node.value, agent)) return replace(text, node, JSON.stringify(hook));
  if (hasStatusLine(text, agent)) return addStatusLine(removeStatusLine(text, agent), agent, hook);
  const root = parseSettings(text);
  if (!member(root, "statusLine"))
    return append(text, root, [`"statusLine": ${oneLine({ type: "command", command: hook })}`]);
  if (node?.type !== "string" || node.value.trim() === "")
    throw new Failure('its "statusLine" has no command to pass on to');
  return replace(
    text,
    node,
    `"${escaped(START + hook + MIDDLE)}${rawContent(text, node)}${escaped(END)}"`,
  );
}

export function removeStatusLine(text: string, agent: string): string {
  const node = commandOf(text);
  if (node && isHookCommand(node.value, agent)) return remove(text, node.parent?.parent as Node);
  const parts = unwrap(node?.value, agent);
  if (!node || !parts) return text;
  const raw = rawContent(text, node);
  const start = escaped(START + parts.hook + MIDDLE);
  const end = escaped(END);
  // The user's own escapes come back byte for byte, unless something has rewritten the string.
  const isAsWritten = raw.startsWith(start) && raw.endsWith(end);
  const own = isAsWritten ? raw.slice(start.length, -end.length) : escaped(parts.own);
  return replace(text, node, `"${own}"`);
}

/** Whether `addStatusLine` has joined this command from the hook and the user's own. */
export function isShared(command: string, agent: string): boolean {
  return unwrap(command, agent) !== null;
}

/** A joined command with `mark` in place of the user's part, which may hold a key. */
export function withoutOwnCommand(command: string, agent: string, mark: string): string | null {
  const parts = unwrap(command, agent);
  return parts && START + parts.hook + MIDDLE + mark + END;
}

function commandOf(text: string): Node | undefined {
  return member(member(parseSettings(withRoot(text)), "statusLine"), "command");
}

/** The two commands in one that `addStatusLine` has joined. */
function unwrap(command: unknown, agent: string): { hook: string; own: string } | null {
  if (typeof command !== "string" || !command.startsWith(START) || !command.endsWith(END))
    return null;
  const middle = command.indexOf(MIDDLE);
  const hook = command.slice(START.length, Math.max(middle, 0));
  return hookScriptIn(hook, agent)
    ? { hook, own: command.slice(middle + MIDDLE.length, -END.length) }
    : null;
}

/** A JSON string as it stands in the file, without its quotes. */
function rawContent(text: string, node: Node): string {
  return text.slice(node.offset + 1, node.offset + node.length - 1);
}

function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
