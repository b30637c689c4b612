// Facts that every agent derives in the same way.
import { posix } from "node:path";
import type { Fact } from "../sessions/signal.ts";
import { plain } from "../sessions/words.ts";
import { safeArguments } from "./safe-arguments.ts";

const EDITS = /edit|write(?!_(stdin|bash|todos))|replace|patch|^create$/i;
const NOT_FILES = /todo|^mcp/i;
const KINDS: readonly [RegExp, string][] = [
  [/^mcp/i, "using an MCP tool"],
  [/todo|plan/i, "planning"],
  [/web|fetch|browser/i, "browsing the web"],
  [/grep|glob|search|find|^ls$|list/i, "searching"],
  [/agent|^task$/i, "running a subagent"],
  [/ask|question|user_input/i, "asking a question"],
  [/bash|shell|exec|command/i, "running a command"],
];

/** A few words on what a tool does: "running cargo test", "editing filter.rs". */
export function captionOf(tool: string | undefined, input: unknown): string | undefined {
  if (!tool) return undefined;
  const { command, path } = safeArguments(input);
  const file = baseName(path ?? patchedFiles(input)[0]);
  if (!NOT_FILES.test(tool)) {
    if (EDITS.test(tool)) return `editing ${file ?? "a file"}`;
    if (command && /bash|shell|exec|command/i.test(tool)) return `running ${command}`;
    if (/^(read|view)(_file)?$/i.test(tool)) return `reading ${file ?? "a file"}`;
  }
  return KINDS.find(([pattern]) => pattern.test(tool))?.[1] ?? `using ${plain(tool, 30)}`;
}

export function editsOf(tool: string | undefined, input: unknown, cwd: string | undefined): Fact[] {
  if (!tool || !EDITS.test(tool) || NOT_FILES.test(tool)) return [];
  const { path } = safeArguments(input);
  return (path ? [path] : patchedFiles(input)).flatMap((file) => edited(file, cwd));
}

/** Only a digest of the path is kept: it is needed for nothing but comparing. */
export function edited(path: string, cwd: string | undefined): Fact[] {
  const absolute = /^([a-z]:)?[\\/]/i.test(path);
  if (!absolute && !cwd) return [];
  const whole = posix.normalize((absolute ? path : `${cwd}/${path}`).replaceAll("\\", "/"));
  return [
    {
      kind: "edited",
      file: Bun.hash(/^[a-z]:/i.test(whole) ? whole.toLowerCase() : whole).toString(36),
    },
  ];
}

export function contextFill(tokens: number | undefined, window: number | undefined): Fact[] {
  if (!tokens || !window || tokens < 0 || window < 0) return [];
  return [
    {
      kind: "details",
      details: { contextPercent: Math.min(100, Math.round((tokens / window) * 100)) },
    },
  ];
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

/** The usual word for a failed request's HTTP status. */
export function causeOfStatus(status: number | undefined): string | undefined {
  if (status === 429) return "rate_limit";
  return status === 401 || status === 403 ? "authentication_failed" : undefined;
}

function baseName(path: string | undefined): string | undefined {
  return plain(path?.split(/[\\/]/).at(-1) ?? "", 40) || undefined;
}

function patchedFiles(input: unknown): string[] {
  const { command, patch, patchText } = Object(input) as Record<string, unknown>;
  const text = [input, command, patch, patchText].find(
    (value) => typeof value === "string" && value.startsWith("*** Begin Patch"),
  );
  return [...String(text ?? "").matchAll(/^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm)]
    .slice(0, 50)
    .map((match) => match[1] ?? "");
}
