// Facts that every agent derives in the same way.
import { posix } from "node:path";
import type { Fact } from "../sessions/signal.ts";
import { plain } from "../sessions/words.ts";
import { asText, group, text } from "./fields.ts";
import { safeArguments } from "./safe-arguments.ts";

const EDITS = /edit|write(?!_(stdin|bash|todos))|replace|patch|^create$/i;
const READS = /^(read|view)(_file)?$/i;
const SHELLS = /bash|shell|exec|command/i;
/** Tools whose names sound like those above, and which work on no file or command. */
const LOOKALIKES = /todo|^mcp/i;
const GENERAL_CAPTIONS: readonly [RegExp, string][] = [
  [/^mcp/i, "using an MCP tool"],
  [/todo|plan/i, "planning"],
  [/web|fetch|browser/i, "browsing the web"],
  [/grep|glob|search|find|^ls$|list/i, "searching"],
  [/agent|^task$/i, "running a subagent"],
  [/ask|question|user_input/i, "asking a question"],
  [SHELLS, "running a command"],
];

/** A few words on what a tool does: "running cargo test", "editing filter.rs". */
export function captionOf(tool: string | undefined, input: unknown): string | undefined {
  if (!tool) return undefined;
  const { command, path } = safeArguments(input);
  const file = baseName(path ?? patchedFiles(input)[0]);
  if (!LOOKALIKES.test(tool)) {
    if (EDITS.test(tool)) return `editing ${file ?? "a file"}`;
    if (command && SHELLS.test(tool)) return `running ${command}`;
    if (READS.test(tool)) return `reading ${file ?? "a file"}`;
  }
  const [, general] = GENERAL_CAPTIONS.find(([pattern]) => pattern.test(tool)) ?? [];
  return general ?? `using ${plain(tool, 30)}`;
}

export function editsOf(tool: string | undefined, input: unknown, cwd: string | undefined): Fact[] {
  if (!tool || !EDITS.test(tool) || LOOKALIKES.test(tool)) return [];
  const { path } = safeArguments(input);
  return (path ? [path] : patchedFiles(input)).flatMap((file) => edited(file, cwd));
}

/** Only a digest of the path is kept: it is needed for nothing but comparing. */
export function edited(path: string, cwd: string | undefined): Fact[] {
  const absolute = /^([a-z]:)?[\\/]/i.test(path);
  if (!absolute && !cwd) return [];
  const whole = posix.normalize((absolute ? path : `${cwd}/${path}`).replaceAll("\\", "/"));
  const onWindowsDrive = /^[a-z]:/i.test(whole);
  const file = Bun.hash(onWindowsDrive ? whole.toLowerCase() : whole).toString(36);
  return [{ kind: "edited", file }];
}

export function contextFill(tokens: number | undefined, window: number | undefined): Fact[] {
  if (!tokens || !window || tokens < 0 || window < 0) return [];
  const contextPercent = Math.min(100, Math.round((tokens / window) * 100));
  return [{ kind: "details", details: { contextPercent } }];
}

export function cost(usd: number | undefined): Fact[] {
  return usd === undefined || usd < 0 ? [] : [{ kind: "details", details: { costUsd: usd } }];
}

export function queued(count: number): Fact {
  return { kind: "details", details: { queued: count } };
}

export function titled(title: string | undefined): Fact[] {
  return title ? [{ kind: "text", title: plain(title) }] : [];
}

export function replied(reply: string | undefined): Fact[] {
  const line = reply?.match(/\S.*/)?.[0];
  return line ? [{ kind: "text", lastReply: plain(line, 160) }] : [];
}

/** The end of a turn, from an agent's own word for how it went. */
export function endedAs(status: unknown): Fact {
  const said = asText(status);
  if (/cancel|interrupt|abort/i.test(said)) return { kind: "ended", outcome: "interrupted" };
  return { kind: "ended", outcome: /error|fail/i.test(said) ? "errored" : "done" };
}

/** The usual word for a failed request's HTTP status. */
export function causeOfStatus(status: number | undefined): string | undefined {
  if (status === 429) return "rate_limit";
  return status === 401 || status === 403 ? "authentication_failed" : undefined;
}

function baseName(path: string | undefined): string | undefined {
  return plain(path?.split(/[\\/]/).at(-1) ?? "", 40) || undefined;
}

const patchHolderSchema = group({ command: text, patch: text, patchText: text });

function patchedFiles(input: unknown): string[] {
  const candidates =
    typeof input === "string" ? [input] : Object.values(patchHolderSchema.parse(input));
  const patch = candidates.find((value) => value?.startsWith("*** Begin Patch")) ?? "";
  return [...patch.matchAll(/^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm)]
    .slice(0, 50)
    .map((match) => match[1] ?? "");
}
