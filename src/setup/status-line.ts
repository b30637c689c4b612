// Claude tells its live cost only to the status-line command, of which there is one. Beckon shares it with the user's own.
import type { Node } from "jsonc-parser";
import { Failure } from "../system/errors.ts";
import { isHookCommand } from "./hook-command.ts";
import { withRoot } from "./json-hooks.ts";
import { append, member, oneLine, parseSettings, remove, replace } from "./json-text.ts";

const FEED = `printf '%s\\n' "$beckon_input" |`;
const START = `beckon_input=$(cat); ${FEED} `;
/** The user's command stands on lines of its own, so that it may end in a comment. */
const MIDDLE = `; ${FEED} (\n`;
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
    `"${inner(START + hook + MIDDLE)}${literal(text, node)}${inner(END)}"`,
  );
}

export function removeStatusLine(text: string, agent: string): string {
  const node = commandOf(text);
  if (node && isHookCommand(node.value, agent)) return remove(text, node.parent?.parent as Node);
  const parts = unwrap(node?.value, agent);
  if (!node || !parts) return text;
  const [raw, start, end] = [literal(text, node), inner(START + parts.hook + MIDDLE), inner(END)];
  const untouched = raw.startsWith(start) && raw.endsWith(end);
  return replace(
    text,
    node,
    `"${untouched ? raw.slice(start.length, -end.length) : inner(parts.own)}"`,
  );
}

function commandOf(text: string): Node | undefined {
  return member(member(parseSettings(withRoot(text)), "statusLine"), "command");
}

function unwrap(command: unknown, agent: string): { hook: string; own: string } | null {
  if (typeof command !== "string" || !command.startsWith(START) || !command.endsWith(END))
    return null;
  const middle = command.indexOf(MIDDLE);
  const hook = command.slice(START.length, Math.max(middle, 0));
  return isHookCommand(hook, agent)
    ? { hook, own: command.slice(middle + MIDDLE.length, -END.length) }
    : null;
}

function literal(text: string, node: Node): string {
  return text.slice(node.offset + 1, node.offset + node.length - 1);
}

function inner(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
