import * as fs from "node:fs";
import { join } from "node:path";
import type { AgentSetup } from "../agents/agent-setup.ts";
import { platform } from "../platform/current.ts";
import type { Disk } from "../system/disk.ts";
import { codeOf, Failure, messageOf } from "../system/errors.ts";
import { ownsFile, planInstall, planUninstall, type Target } from "./plan.ts";
import { hasHooks, rememberProfile } from "./profiles.ts";
import { asidePath, createdFolders, forgetReceipt, originalOf, writeReceipt } from "./receipts.ts";
import {
  localDisk,
  missingFolders,
  readSettings,
  removeIfEmpty,
  sameBytes,
  writeSettings,
} from "./settings-file.ts";

/** An edit of one profile's file, planned and not yet made. Null bytes mean no file. */
export interface Change {
  kind: "install" | "uninstall";
  setup: AgentSetup;
  folder: string;
  file: string;
  before: Buffer | null;
  after: Buffer | null;
}

export function fileOf({ hooks }: AgentSetup, folder: string): string {
  return join(folder, hooks?.file ?? "");
}

export function installChange(
  setup: AgentSetup,
  folder: string,
  target: Target,
  disk: Disk = localDisk,
): Change {
  const file = disk.join(folder, setup.hooks?.file ?? "");
  const before = disk.read(file);
  return {
    kind: "install",
    setup,
    folder,
    file,
    before,
    after: planInstall(setup, before, target),
  };
}

export function uninstallChange(setup: AgentSetup, folder: string): Change {
  const file = fileOf(setup, folder);
  // A file without Beckon's hooks is not read, so a mistake in it is no reason to fail.
  const before = hasHooks(setup, folder) ? readSettings(file) : null;
  return {
    kind: "uninstall",
    setup,
    folder,
    file,
    before,
    after: withoutBeckon(setup, file, before),
  };
}

export function isNeeded({ before, after }: Change): boolean {
  return !sameBytes(before, after);
}

export function applyChange(change: Change): void {
  const { kind, setup, folder } = change;
  // A profile is on the list for as long as it may hold hooks, whichever write fails.
  if (kind === "install") rememberProfile(setup.agent, folder, true);
  if (isNeeded(change)) write(change);
  if (kind === "uninstall") forgetProfile(setup.agent, folder);
}

/** The cause of a refusal or of a file system's error. Any other is a bug, and is rethrown. */
export function causeOf(error: unknown): string {
  const isExpected = error instanceof Failure || codeOf(error) !== undefined;
  if (isExpected) return messageOf(error);
  throw error;
}

function forgetProfile(agent: string, folder: string): void {
  try {
    rememberProfile(agent, folder, false);
  } catch {
    // The hooks are out, and a profile too many on the list does no harm.
  }
}

function write({ kind, setup, folder, file, before, after }: Change): void {
  if (!sameBytes(readSettings(file), before))
    throw new Failure("another program changed it meanwhile");
  const created = before ? createdFolders(file) : missingFolders(file);
  if (kind === "install" && after) {
    const isFirst = !hasHooks(setup, folder);
    const original = isFirst ? before : withoutBeckon(setup, file, before);
    writeReceipt(file, { original, written: after, created });
    if (isFirst && before && ownsFile(setup)) setAside(file);
  }
  if (after) writeSettings(file, after);
  else if (fs.existsSync(asidePath(file))) fs.renameSync(asidePath(file), file);
  else {
    fs.rmSync(file);
    removeIfEmpty(created);
  }
  if (kind === "uninstall") forgetReceipt(file);
}

function setAside(file: string): void {
  if (fs.existsSync(asidePath(file)))
    throw new Failure(`it is not Beckon's, and ${asidePath(file)} is taken`);
  fs.renameSync(file, asidePath(file));
}

function withoutBeckon(setup: AgentSetup, file: string, bytes: Buffer | null): Buffer | null {
  if (!bytes) return null;
  const stripped = planUninstall(setup, bytes, platform.name);
  // A file that install made and the user has since moved into dotfiles is theirs to keep.
  const isInDotfiles = fs.lstatSync(file).isSymbolicLink();
  return originalOf(file, bytes, stripped) ?? (isInDotfiles ? stripped : null);
}
