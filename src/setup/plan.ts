// What a settings file should become. It does no I/O, so it also serves another machine's files.
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import type { AgentSetup, CommandHooks } from "../agents/agent-setup.ts";
import { decodeText } from "../system/encoding.ts";
import { Failure } from "../system/errors.ts";
import type { Editor, Entry } from "./editor.ts";
import { type HookPlace, hookCommand } from "./hook-command.ts";
import { jsonEditor } from "./json-hooks.ts";
import type { PlatformName } from "./platforms/current.ts";
import { pluginSource } from "./plugin-source.ts";
import { MOST_SETTINGS_BYTES } from "./profiles.ts";
import { addStatusLine, hasStatusLine, removeStatusLine } from "./status-line.ts";
import { tomlEditor } from "./toml-hooks.ts";

export interface Target extends HookPlace {
  /** The agent's version, or null where it is not known. */
  version: string | null;
  statusLine?: boolean;
}

/**
 * The file with Beckon's hooks in it. `old` is null for a missing file. Throws Failure for one that
 * cannot be edited safely.
 */
export function planInstall(
  { agent, hooks }: AgentSetup,
  old: Uint8Array | null,
  target: Target,
): Buffer {
  if (!hooks) throw new Failure(`${agent} has nothing to install`);
  if (hooks.shape === "plugin")
    return Buffer.from(
      pluginSource(agent, hooks, target.hook.replace(/[^\\/]*$/, "endpoint.json")),
    );
  const editor = editorFor(agent, hooks, target.platform);
  const wanted = (event: string) => ({ event, command: hookCommand(agent, event, hooks, target) });
  const events = eventsFor(hooks, target.version);
  // An unreadable version is no reason to drop what a known one was given.
  const kept = target.version === null ? hooks.events : events;

  return editText(hooks.owned ? null : old, (original) => {
    let text = original;
    const present = editor.find(text);
    for (const [at, { event, command }] of [...present.entries()].reverse()) {
      const repeated = present.findIndex((entry) => entry.event === event) < at;
      if (repeated || !kept.includes(event)) text = editor.remove(text, at);
      else if (command !== wanted(event).command) text = editor.update(text, at, wanted(event));
    }
    const missing = events.filter((event) => !present.some((entry) => entry.event === event));
    if (missing.length > 0) text = editor.add(text, missing.map(wanted));
    if (hooks.statusLine && (target.statusLine || hasStatusLine(text, agent)))
      text = addStatusLine(text, agent, wanted("StatusLine").command);
    // This throws if the edits have made the text unreadable.
    editor.find(text);
    return text;
  });
}

/** The file without Beckon's hooks, or null where the file itself should go. */
export function planUninstall(
  { agent, hooks }: AgentSetup,
  old: Uint8Array | null,
  platform: PlatformName,
): Buffer | null {
  if (!old || !hooks || hooks.shape === "plugin" || hooks.owned) return null;
  const editor = editorFor(agent, hooks, platform);
  return editText(old, (original) => {
    let text = hooks.statusLine ? removeStatusLine(original, agent) : original;
    for (let left = editor.find(text).length; left > 0; left = editor.find(text).length)
      text = editor.remove(text, left - 1);
    return text;
  });
}

/** Beckon's hook commands in a file. */
export function entriesIn(
  { agent, hooks }: AgentSetup,
  bytes: Uint8Array,
  platform: PlatformName,
): Entry[] {
  return hooks && hooks.shape !== "plugin"
    ? editorFor(agent, hooks, platform).find(decodeText(bytes))
    : [];
}

function eventsFor(
  { events, since = {}, assumedVersion }: CommandHooks,
  version: string | null,
): string[] {
  const known = version ?? assumedVersion ?? "0.0.0";
  return events.filter((event) => Bun.semver.order(known, since[event] ?? "0.0.0") >= 0);
}

/** The version in what `PROGRAM --version` printed. */
export function parseVersion(output: string): string | null {
  return /(?<![\d.])\d{1,9}\.\d{1,9}\.\d{1,9}/.exec(output)?.[0] ?? null;
}

function editorFor(agent: string, hooks: CommandHooks, platform: PlatformName): Editor {
  return hooks.shape === "toml" ? tomlEditor(agent, hooks) : jsonEditor(agent, hooks, platform);
}

/** Edits the text, and keeps its encoding and its byte order mark. */
export function editText(old: Uint8Array | null, edit: (text: string) => string): Buffer {
  const bytes = Buffer.from(old ?? []);
  if (bytes.length > MOST_SETTINGS_BYTES)
    throw new Failure(`it is larger than ${MOST_SETTINGS_BYTES >> 20} MB`);
  const encoding = getBOMEncoding(bytes) ?? "utf-8";
  const encode = (text: string) => {
    const encoded = Buffer.from(text, encoding === "utf-8" ? "utf8" : "utf16le");
    return encoding === "utf-16be" ? encoded.swap16() : encoded;
  };
  const text = decodeText(bytes);
  const mark = ["", "\ufeff"].find((candidate) => encode(candidate + text).equals(bytes));
  if (mark === undefined) throw new Failure("it is neither UTF-8 nor UTF-16 text");
  try {
    return encode(mark + edit(text));
  } catch (error) {
    throw error instanceof RangeError ? new Failure("it is nested too deeply") : error;
  }
}
