// Facts that every agent derives in the same way.

import { posix } from "node:path";
import type { Fact } from "../sessions/signal.ts";
import { plain } from "../sessions/words.ts";
import { asText, group, text, valueAt } from "./fields.ts";
import { replyEnding } from "./reply-ending.ts";
import { safeArguments } from "./safe-arguments.ts";
import { activityOf, READING, RUNNING, SEARCHING } from "./tool-names.ts";

/** Every word of the name is about files: `apply_patch` edits one, and `http_patch` does not. */
const FILE_TOOLS =
  /^(_?(edit(or)?|write|replace|patch|create|multi|notebook|apply|str|search|to|file|content))+$/i;
const EDITING_VERBS = /edit|write|replace|patch|create/i;
const ACTIONS = { read: READING, edit: "editing a file", search: SEARCHING };

const MAX_TEXT = 160;
/** Where tools have the words of their request, the most telling first. */
const REQUEST_FIELDS = [
  ["questions", 0, "question"],
  ..."question command cmd plan file_path filePath path url message description"
    .split(" ")
    .map((name) => [name]),
];

/** A few words on what a tool does: "running cargo test", "editing filter.rs". */
export function captionOf(tool: string | undefined, input: unknown): string | undefined {
  if (!tool) return undefined;
  const { command, action, path } = safeArguments(input);
  const file = baseName(path ?? patchedFiles(input)[0]);
  if (editsFiles(tool)) return `editing ${file ?? "a file"}`;
  const activity = activityOf(tool);
  if (activity === RUNNING && command) return action ? ACTIONS[action] : `running ${command}`;
  if (activity === READING && file) return `reading ${file}`;
  return activity ?? `using ${plain(tool, 30)}`;
}

export function editsOf(tool: string | undefined, input: unknown, cwd: string | undefined): Fact[] {
  if (!tool || !editsFiles(tool)) return [];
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

/** The name that the user has typed for the session, or none. */
export function named(name: string | undefined): Fact {
  return { kind: "placed", surroundings: { typedName: plain(name ?? "") || null } };
}

/** Whether the main agent's reply asks, and its last words for a user who opted in. */
export function replied(reply: string | undefined): Fact[] {
  if (!reply?.trim()) return [];
  const { asks, kind, lastLine } = replyEnding(reply);
  const isLong = lastLine.length > MAX_TEXT;
  const end = isLong ? `…${lastLine.slice(1 - MAX_TEXT).toWellFormed()}` : lastLine;
  return [
    { kind: "replied", asks, ending: kind },
    { kind: "text", lastReply: plain(end, MAX_TEXT) },
  ];
}

/** The words of the request with this id, for a user who opted in. */
export function requested(id: string, text: string | undefined): Fact[] {
  return text ? [{ kind: "text", request: { id, text } }] : [];
}

/** What a tool asks or wants to do, in the words of its input. */
export function requestTextOf(input: unknown): string | undefined {
  const words = REQUEST_FIELDS.map((path) => valueAt(input, ...path))
    .map((value) => (Array.isArray(value) ? value.map(asText).join(" ") : asText(value)))
    .find(Boolean);
  const shown = patchedFiles(input).join(", ") || words?.slice(0, 2 * MAX_TEXT);
  return shown && plain(shown, MAX_TEXT);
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

function editsFiles(tool: string): boolean {
  return FILE_TOOLS.test(tool) && EDITING_VERBS.test(tool);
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
