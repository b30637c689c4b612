import { parse, TomlError } from "smol-toml";
import type { CommandHooks } from "../agents/agent-setup.ts";
import { Failure } from "../system/errors.ts";
import type { Editor, Entry, Wanted } from "./editor.ts";
import { isHookCommand } from "./hook-command.ts";
import { lineEnding } from "./json-text.ts";

/** A `[[hooks]]` table of one-line keys, with the line break before it. */
const TABLE = /(?:^|\r?\n)[ \t]*\[\[ *hooks *\]\].*(?:\r?\n[ \t]*\w+ *=.*)+/g;

/** Edits a TOML file that has one `[[hooks]]` table for each event. */
export function tomlEditor(agent: string, { timeout }: CommandHooks): Editor {
  function find(text: string): Entry[] {
    return tablesOf(read(text)).flatMap((handler, group) =>
      isHookCommand(handler.command, agent)
        ? [
            {
              event: String(handler.event),
              command: String(handler.command),
              group,
              index: 0,
              handler,
            },
          ]
        : [],
    );
  }

  function add(text: string, wanted: readonly Wanted[]): string {
    const lines = wanted.flatMap(({ event, command }) => [
      "",
      "[[hooks]]",
      `event = "${event}"`,
      `command = ${quote(command)}`,
      `timeout = ${timeout}`,
    ]);
    const added = text + [...lines, ""].join(lineEnding(text));
    if (!tryParse(added))
      throw new Failure('"hooks" is not a list of [[hooks]] tables, so none can be added to it');
    return added;
  }

  function remove(text: string, at: number): string {
    const expected = tablesOf(read(text)).toSpliced(find(text)[at]?.group ?? 0, 1);
    // Text inside a long string can look like a table, so the parser checks each cut.
    for (const { 0: table, index } of text.matchAll(TABLE)) {
      const [head, tail] = [text.slice(0, index), text.slice(index + table.length)];
      const rest = tail.replace(/^\r?\n/, "");
      const cut = head + (rest === "" || /(^|\n)$/.test(head) ? rest : tail);
      const settings = tryParse(cut);
      if (settings && Bun.deepEquals(tablesOf(settings), expected)) return cut;
    }
    throw new Failure("Beckon's hooks in it are no longer plain [[hooks]] tables");
  }

  return { find, add, remove, update: (text, at, wanted) => add(remove(text, at), [wanted]) };
}

function read(text: string): Record<string, unknown> {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (error instanceof TomlError) throw new Failure(`it is not valid TOML (line ${error.line})`);
    throw error;
  }
}

function tryParse(text: string): Record<string, unknown> | null {
  try {
    return read(text);
  } catch {
    return null;
  }
}

function tablesOf({ hooks }: Record<string, unknown>): Record<string, unknown>[] {
  return Array.isArray(hooks) ? hooks.map((table) => ({ ...table })) : [];
}

/** JSON's escapes are TOML's too, but for DEL. */
function quote(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}
