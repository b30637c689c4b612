import { getNodeValue, type Node } from "jsonc-parser";
import type { CommandHooks } from "../agents/agent-setup.ts";
import { Failure } from "../system/errors.ts";
import type { Editor, Entry, IsOurs, Wanted } from "./editor.ts";
import {
  append,
  describe,
  member,
  oneLine,
  parseSettings,
  remove,
  replace,
  withRoot,
} from "./json-text.ts";
import type { PlatformName } from "./platforms/current.ts";

/** Edits the JSON shapes, which all keep a list for each event under one key. */
export function jsonEditor(isOurs: IsOurs, hooks: CommandHooks, platform: PlatformName): Editor {
  const key = hooks.shape === "named" ? "beckon" : "hooks";
  const shell = platform === "windows" ? "powershell" : "bash";
  const commandKey = hooks.shape === "per-shell" ? shell : "command";

  function tableIn(text: string): Node | undefined {
    const root = parseSettings(text);
    return hooks.shape === "bare" ? root : member(root, key);
  }

  function itemFor({ event, command }: Wanted): unknown {
    const { shape, name, timeout } = hooks;
    if (shape === "flat") return { command, timeout };
    if (shape === "per-shell")
      return { type: "command", [commandKey]: command, timeoutSec: timeout };
    const handler = { type: "command", ...(name && { name }), command, timeout };
    if (shape === "grouped" || shape === "bare") return { hooks: [handler] };
    // The whole file is rejected if any but a tool event has the wrapper.
    return event.endsWith("ToolUse") ? { matcher: "*", hooks: [handler] } : handler;
  }

  function find(text: string): (Entry & { node: Node })[] {
    const table = tableIn(withRoot(text));
    const pairs = table?.type === "object" ? (table.children ?? []) : [];
    const handlers = pairs.flatMap(({ children: [name, list] = [] }) =>
      itemsOf(list).flatMap((item, group) =>
        handlersOf(item).map((node, index) => ({ event: name?.value, group, index, node })),
      ),
    );
    return handlers.flatMap((place) => {
      const command = member(place.node, commandKey)?.value;
      return isOurs(command) ? [{ ...place, command, handler: getNodeValue(place.node) }] : [];
    });
  }

  function add(original: string, wanted: readonly Wanted[]): string {
    let text = withRoot(original);
    const versioned = hooks.shape === "flat" || hooks.shape === "per-shell";
    if (versioned && !member(parseSettings(text), "version"))
      text = append(text, parseSettings(text), ['"version": 1']);
    const pair = (entry: Wanted) => `"${entry.event}": ${oneLine([itemFor(entry)])}`;
    if (!tableIn(text)) {
      const pairs = wanted.map(
        (entry, index) => `\t${pair(entry)}${index < wanted.length - 1 ? "," : ""}`,
      );
      return append(text, parseSettings(text), [`"${key}": {`, ...pairs, "}"]);
    }
    for (const entry of wanted) {
      const table = expect(tableIn(text), "object", key);
      const list = member(table, entry.event);
      if (list)
        text = append(text, expect(list, "array", `${key}.${entry.event}`), [
          oneLine(itemFor(entry)),
        ]);
      else text = append(text, table, [pair(entry)]);
    }
    return text;
  }

  return {
    find,
    add,
    // In place: an agent may record its trust in the user's later hooks by their position.
    update: (text, at, { command }) =>
      replace(text, member(find(text)[at]?.node, commandKey) as Node, JSON.stringify(command)),
    remove: (text, at) => remove(text, outermostHolding(text, find(text)[at]?.node as Node)),
  };
}

/** The handler with each list, group and table around it that holds nothing else, nor a comment. */
function outermostHolding(text: string, node: Node): Node {
  const item = node.parent?.type === "property" ? node.parent : node;
  const container = item.parent;
  if (!container?.parent) return node;
  const isGroup = container.type === "object" && container.parent.type === "array";
  const [key] = container.parent.type === "property" ? (container.parent.children ?? []) : [];
  const around =
    (key ? text.slice(key.offset + key.length, container.offset) : "") +
    text.slice(container.offset + 1, item.offset) +
    text.slice(item.offset + item.length, container.offset + container.length - 1);
  return isGroup || /^[\s,:]*$/.test(around) ? outermostHolding(text, container) : node;
}

/** An item of an event's list is a group of handlers, or itself a handler. */
function handlersOf(item: Node): Node[] {
  const grouped = member(item, "hooks");
  return grouped ? itemsOf(grouped) : [item];
}

function itemsOf(list: Node | undefined): Node[] {
  return list?.type === "array" ? (list.children ?? []) : [];
}

function expect(node: Node | undefined, type: "object" | "array", path: string): Node {
  if (node?.type !== type)
    throw new Failure(`expected an ${type} at "${path}", found ${describe(node)}`);
  return node;
}
