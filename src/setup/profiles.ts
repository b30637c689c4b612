import { isAbsolute, join, resolve } from "node:path";
import { parse as parseToml } from "smol-toml";
import * as z from "zod/mini";
import type { AgentSetup } from "../agents/agent-setup.ts";
import { SETUPS } from "../agents/catalog.ts";
import { parseJsonc } from "../config/jsonc.ts";
import { beckonPaths, userHome } from "../platform/paths.ts";
import type { Env } from "../platform/platform.ts";
import { parseJson } from "../system/encoding.ts";
import { readText, writePrivate } from "../system/files.ts";
import { MAX_SETTINGS_BYTES } from "./edit-text.ts";
import { isHookOf, mentionsHook, ownHookOwner } from "./hook-command.ts";
import { isShared } from "./status-line.ts";

const storedProfiles = z.catch(z.record(z.string(), z.catch(z.array(z.string()), [])), {});

/** The agent's default folder, the one that its variable names, and those that `install` used. */
export function profileFolders(agent: string, env: Env = process.env): string[] {
  const setup = SETUPS.find((candidate) => candidate.agent === agent);
  if (!setup) return [];
  return [
    ...new Set([
      join(userHome(env), setup.folder),
      currentProfile(setup, env),
      ...rememberedProfiles(agent, env),
    ]),
  ];
}

/** The folder that the agent would use if it were started from here. */
export function currentProfile({ folder, override }: AgentSetup, env: Env = process.env): string {
  const moved = override && env[override.variable]?.replace(/^~(?=$|[\\/])/, () => userHome(env));
  return moved ? resolve(moved, override.below ?? "") : join(userHome(env), folder);
}

export function rememberedProfiles(agent: string, env: Env = process.env): string[] {
  return (readProfiles(env)[agent] ?? []).filter((folder) => isAbsolute(folder));
}

/** A login item has no shell's variables, so the watcher reads the profiles from a file. */
export function rememberProfile(
  agent: string,
  folder: string,
  remembered: boolean,
  env: Env = process.env,
): void {
  const known = rememberedProfiles(agent, env);
  if (known.includes(folder) === remembered) return;
  const folders = remembered ? [...known, folder] : known.filter((other) => other !== folder);
  const profiles = { ...readProfiles(env), [agent]: folders.length > 0 ? folders : undefined };
  writePrivate(beckonPaths(env).profiles, `${JSON.stringify(profiles, null, 2)}\n`);
}

export function anyHooksInstalled(): boolean {
  return SETUPS.some((setup) =>
    profileFolders(setup.agent).some((folder) => hasHooks(setup, folder)),
  );
}

/** Whether any string in the file runs the hook. Unlike the editors, this never throws. */
export function hasHooks({ agent, hooks }: AgentSetup, folder: string): boolean {
  if (!hooks) return false;
  const text = readText(join(folder, hooks.file), MAX_SETTINGS_BYTES);
  if (hooks.shape === "plugin") return text.includes("endpoint.json");
  try {
    const { value, mistake } =
      hooks.shape === "toml"
        ? { value: parseToml(text, { integersAsBigInt: "asNeeded" }) }
        : parseJsonc(text);
    if (mistake) return mentionsHook(text, agent);
    const owner = ownHookOwner();
    return stringsIn(value).some((each) => isHookOf(owner, agent, each) || isShared(each, agent));
  } catch {
    return mentionsHook(text, agent);
  }
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

function readProfiles(env: Env): Record<string, string[]> {
  return storedProfiles.parse(parseJson(readText(beckonPaths(env).profiles)));
}
