import { statSync } from "node:fs";
import { join } from "node:path";
import { platform } from "../platform/current.ts";
import type { Paths } from "../platform/paths.ts";
import { readText, writePrivate } from "../system/files.ts";
import { findProgram } from "../system/run.ts";
import { platformSetup } from "./platforms/current.ts";

export function hookPath(paths: Paths): string {
  return join(paths.home, platformSetup.hookFile);
}

/** A program that the hook needs and that is not installed. */
export function missingForHook(): string | undefined {
  return platformSetup.hookNeeds.find((name) => !findProgram(name));
}

/** Brings the hook up to date. Agents' settings name only its path, so they outlive an upgrade. */
export function writeHook(paths: Paths, { hookFiles } = platformSetup): void {
  for (const [name, text] of Object.entries(hookFiles())) writeScript(join(paths.home, name), text);
}

/** Leaves a script alone that is already as it should be. */
export function writeScript(path: string, text: string): void {
  const isCurrent = readText(path) === text && isExecutable(path);
  if (!isCurrent) writePrivate(path, text, 0o700);
}

function isExecutable(path: string): boolean {
  return !platform.posix || (statSync(path).mode & 0o100) !== 0;
}
