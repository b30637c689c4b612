// What a settings file should become. It is given the bytes, so it also serves another machine's files.
import type { AgentSetup, CommandHooks } from "../agents/agent-setup.ts";
import { decodeText } from "../system/encoding.ts";
import { Failure } from "../system/errors.ts";
import { editText } from "./edit-text.ts";
import type { Editor, Entry } from "./editor.ts";
import {
  type HookOwner,
  type HookPlace,
  hookCommand,
  hookOwnerOf,
  isHookOf,
  ownHookOwner,
} from "./hook-command.ts";
import { jsonEditor } from "./json-hooks.ts";
import type { PlatformName } from "./platforms/current.ts";
import { pluginSource } from "./plugin-source.ts";
import { addStatusLine, hasStatusLine, removeStatusLine } from "./status-line.ts";
import { tomlEditor } from "./toml-hooks.ts";

export interface Target extends HookPlace {
  /** The agent's version, or null where it is not known. */
  version: string | null;
  statusLine?: boolean;
  /** Beckon will read no other source of the agent, as on a host where it cannot run. */
  hooksOnly?: boolean;
  /** Change only what does not work, and leave out what would merely be better. */
  repairOnly?: boolean;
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
  const owner = hookOwnerOf(target.hook);
  const editor = editorFor(agent, hooks, target.platform, owner);
  const wanted = (event: string) => ({ event, command: hookCommand(agent, event, hooks, target) });
  const { events, kept } = eventsFor(hooks, target);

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
    if (sharesStatusLine(hooks, owner) && (target.statusLine || hasStatusLine(text, agent)))
      text = addStatusLine(text, agent, statusLineCommand(agent, hooks, target));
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
  owner: HookOwner = ownHookOwner(),
): Buffer | null {
  if (!old || !hooks || hooks.shape === "plugin" || hooks.owned) return null;
  const editor = editorFor(agent, hooks, platform, owner);
  return editText(old, (original) => {
    let text = sharesStatusLine(hooks, owner) ? removeStatusLine(original, agent) : original;
    for (let left = editor.find(text).length; left > 0; left = editor.find(text).length)
      text = editor.remove(text, left - 1);
    return text;
  });
}

/** Whether the whole file is Beckon's, so that `install` replaces what stands in its place. */
export function ownsFile({ hooks }: AgentSetup): boolean {
  return hooks?.shape === "plugin" || hooks?.owned === true;
}

/** Beckon's hook commands in a file. */
export function entriesIn(
  { agent, hooks }: AgentSetup,
  bytes: Uint8Array,
  platform: PlatformName,
  owner: HookOwner = ownHookOwner(),
): Entry[] {
  return hooks && hooks.shape !== "plugin"
    ? editorFor(agent, hooks, platform, owner).find(decodeText(bytes))
    : [];
}

/** There is one status line, and it is the local Beckon's to share. */
function sharesStatusLine({ statusLine }: CommandHooks, owner: HookOwner): boolean {
  return statusLine === true && owner === "local";
}

/** It is joined to the user's own command in the language of sh, on every platform. */
function statusLineCommand(agent: string, hooks: CommandHooks, place: HookPlace): string {
  return hookCommand(agent, "StatusLine", { ...hooks, windowsShell: "bash" }, place);
}

/** The events to add where they are missing, and those to keep where they stand. */
function eventsFor(
  hooks: CommandHooks,
  { version, hooksOnly, repairOnly }: Target,
): { events: readonly string[]; kept: readonly string[] } {
  const { since = {}, replaceable } = hooks;
  const reaches = (first = "0.0.0"): boolean =>
    Bun.semver.order(version ?? hooks.assumedVersion ?? "0.0.0", first) >= 0;
  const known = hooks.events.filter((event) => reaches(since[event]));
  // Hooks that a known version could do without are not missing just because it cannot be read.
  const mayBeNewEnough = reaches(replaceable?.since) || (repairOnly && version === null);
  const hasOtherSources = replaceable && !hooksOnly && mayBeNewEnough;
  const events = known.filter((event) => !(hasOtherSources && replaceable.events.includes(event)));
  // An unreadable version is no reason to drop what a known one was given.
  if (version === null) return { events, kept: hooks.events };
  // Trust goes by a hook's place in its list, so removing ours would cost the user's later ones.
  return { events, kept: repairOnly || hooks.isTrusted ? known : events };
}

/** The version in what `PROGRAM --version` printed. */
export function parseVersion(output: string): string | null {
  return /(?<![\d.])\d{1,9}\.\d{1,9}\.\d{1,9}/.exec(output)?.[0] ?? null;
}

function editorFor(
  agent: string,
  hooks: CommandHooks,
  platform: PlatformName,
  owner: HookOwner,
): Editor {
  const isOurs = (command: unknown) => isHookOf(owner, agent, command);
  return hooks.shape === "toml" ? tomlEditor(isOurs, hooks) : jsonEditor(isOurs, hooks, platform);
}
