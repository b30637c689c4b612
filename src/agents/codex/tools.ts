// Tool calls as the rollout tells of them. Where it has items, no hook reports a call.
import type { Fact } from "../../sessions/signal.ts";
import { parseJson } from "../../system/encoding.ts";
import { reasonOfTool } from "../dialect.ts";
import { edited } from "../facts.ts";
import { asText, valueAt } from "../fields.ts";
import { remember } from "../read-hook.ts";
import { type CodexState, MAX_ENDED } from "./memory.ts";
import type { Item, Payload } from "./rollout-line.ts";

/** These go on with an earlier call, whose request may still be open. */
const CONTINUATIONS = ["wait", "write_stdin"];
/** How a command's output says that it was left running: as text, and as a script prints it. */
const LEFT_RUNNING =
  /(?:^Process running with session ID |"wall_time_seconds":[\d.e-]+,"session_id":)(\d+)/gm;
const LONGEST_STRING = 20_000;

/**
 * PermissionRequest names no call. So the hook and the item that ends the call each derive the
 * request's id from the tool and its command.
 */
export function requestIdOf(tool: string, command: string, actor = ""): string {
  return `${actor}:${tool}:${Bun.hash(tool === "Bash" ? command : "").toString(36)}`;
}

export function commandEnded(id: string): Fact {
  return { kind: "task", task: { id, kind: "command" }, running: false };
}

export function callStarted(payload: Payload, { tools, inFeed }: CodexState): Fact[] {
  const { call_id: id = "", name = "" } = payload;
  if (CONTINUATIONS.includes(name)) return [{ kind: "worked" }];
  const input = payload.input ?? parseJson(payload.arguments ?? "");
  const call = name === "exec" ? firstCallIn(asText(input)) : { tool: name, input };
  const started = tools.start({ id, ...call });
  const reason = reasonOfTool(name);
  return reason && !inFeed ? [...started, ...tools.ask(id, { id, reason, paired: true })] : started;
}

export function callReturned({ call_id: id = "", output }: Payload, memory: CodexState): Fact[] {
  const parts = Array.isArray(output) ? output.map((part) => valueAt(part, "text")) : [output];
  const text = parts.map(asText).join("\n");
  if (text.startsWith("Script running")) return [];
  // Edits are taken from the items, which say which of them were made.
  const ended = memory.tools.end(id, false);
  // The old format never tells that such a command has ended.
  if (memory.isOldFormat) return ended;
  const running = [...text.matchAll(LEFT_RUNNING)]
    .map((match) => `process ${match[1]}`)
    .filter((process) => !memory.ended.includes(process))
    .map(
      (process): Fact => ({ kind: "task", task: { id: process, kind: "command" }, running: true }),
    );
  return [...ended, ...running];
}

/** A command, an MCP call or a change of files is over, or was refused. */
export function itemEnded(item: Item, memory: CodexState, actor: string | undefined): Fact[] {
  const ids = [item.id ?? "", ...(item.process_id ? [`process ${item.process_id}`] : [])];
  for (const id of ids) remember(memory.ended, id, MAX_ENDED);
  memory.unconfirmedRequest = undefined;
  const requestId = requestIdOf(hookNameOf(item), item.command?.at(-1) ?? "", actor);
  const changedNothing = item.status === "declined" || item.status === "failed";
  const files = changedNothing ? [] : Object.keys(item.changes ?? {});
  return [
    { kind: "tool-ended", id: item.id ?? "", actor },
    { kind: "tool-ended", id: requestId, actor },
    ...ids.map(commandEnded),
    ...files.flatMap((file) => edited(file, memory.cwd)),
  ];
}

function hookNameOf({ type, server, tool }: Item): string {
  if (type === "McpToolCall") return `mcp__${server}__${tool}`;
  return type === "FileChange" ? "apply_patch" : "Bash";
}

/** The default model calls its tools from JavaScript. The first that it names gives the caption. */
function firstCallIn(script: string): { tool: string; input: unknown } {
  const tool = /\btools\.(\w+)\(/.exec(script)?.[1] ?? "exec";
  if (tool === "apply_patch") return { tool, input: stringAt(/"\*\*\* Begin Patch/, script) };
  return { tool, input: { cmd: stringAt(/(?<=\bcmd"?: ?)"/, script) } };
}

/** The value of the string in double quotes that begins where the pattern matches. */
function stringAt(pattern: RegExp, script: string): unknown {
  const start = script.search(pattern);
  const rest = start < 0 ? "" : script.slice(start, start + LONGEST_STRING);
  return parseJson(/^"(\\.|[^"\\])*"/.exec(rest)?.[0] ?? "");
}
