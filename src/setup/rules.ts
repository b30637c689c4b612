import { getNodeValue, type Node } from "jsonc-parser";
import type { StandingRule } from "../sessions/session.ts";
import { editConfig } from "./config-file.ts";
import { append, member, oneLine, remove } from "./json-text.ts";

/** Adds a rule to config.json, unless it is there already. */
export function addRule(path: string, rule: StandingRule): Promise<void> {
  return editConfig(path, (text, root) => {
    const list = member(root, "rules");
    if (!list) return append(text, root, ['"rules": [', `\t${oneLine(rule)}`, "]"]);
    return entryOf(list, rule) ? text : append(text, list, [oneLine(rule)]);
  });
}

export function removeRule(path: string, rule: StandingRule): Promise<void> {
  return editConfig(path, (text, root) => {
    const entry = entryOf(member(root, "rules"), rule);
    return entry ? remove(text, entry) : text;
  });
}

function entryOf(list: Node | undefined, rule: StandingRule): Node | undefined {
  return list?.children?.find((entry) => Bun.deepEquals({ ...getNodeValue(entry) }, rule));
}
